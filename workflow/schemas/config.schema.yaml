# Written by `python -m vitalfew.study.reference`
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  AdaptiveOptions:
    additionalProperties: false
    properties:
      false_alarm_rate:
        default: 0.05
        description: The accepted chance of selecting even one input that has no effect. Several responses
          share it equally.
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: False Alarm Rate
        type: number
      max_rounds:
        default: 8
        description: The most batches of runs, the first design included. A raised budget gets as many
          again.
        minimum: 1
        title: Max Rounds
        type: integer
      tolerance:
        default: 0.01
        description: The share of the variance that the discarded inputs may cause together for the check
          on the simulator to pass. A study stops early only once it has passed.
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: Tolerance
        type: number
      precision:
        default: 0.01
        description: A study stops early only once the 95% interval of every total index reaches no further
          than this to either side.
        exclusiveMinimum: 0
        maximum: 1
        title: Precision
        type: number
    title: AdaptiveOptions
    type: object
  ChangLeeOptions:
    additionalProperties: false
    properties:
      bart_package:
        default: BayesTree
        description: The R package for BART.
        enum:
        - BayesTree
        - dbarts
        title: Bart Package
        type: string
      bart_runs:
        default: 10
        description: BART runs in the screen.
        minimum: 1
        title: Bart Runs
        type: integer
      bart_trees:
        default: 10
        description: Trees in each of those runs.
        minimum: 1
        title: Bart Trees
        type: integer
      bart_burn:
        default: 100
        description: Draws that BART discards.
        minimum: 1
        title: Bart Burn
        type: integer
      bart_draws:
        default: 1000
        description: Draws that BART keeps.
        minimum: 2
        title: Bart Draws
        type: integer
      top_per_run:
        default: 50
        description: Inputs whose split counts each run passes on.
        minimum: 1
        title: Top Per Run
        type: integer
      keep:
        default: 25
        description: Inputs kept for their summed split counts.
        minimum: 1
        title: Keep
        type: integer
      keep_linear:
        default: 5
        description: Further inputs kept for their correlation.
        minimum: 0
        title: Keep Linear
        type: integer
      keep_inputs:
        description: Skip the BART screen, and give exactly these inputs to the later stages.
        items:
          type: string
        title: Keep Inputs
        type: array
      alm_rounds:
        default: 100
        description: Rounds of adaptive sampling, for a simulator.
        maximum: 1000
        minimum: 0
        title: Alm Rounds
        type: integer
      alm_batch:
        default: 1
        description: Runs in each round; several are spread apart.
        minimum: 1
        title: Alm Batch
        type: integer
      alm_candidates:
        default: 10000
        description: Fresh candidates in each round.
        maximum: 100000
        minimum: 1
        title: Alm Candidates
        type: integer
      alm_trees:
        default: 10
        description: Trees in the BART fit of each round.
        minimum: 1
        title: Alm Trees
        type: integer
      alm_interval:
        default: 0.95
        description: Coverage of the intervals compared.
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: Alm Interval
        type: number
      sens_replicates:
        default: 10
        description: Runs of `tgp::sens`.
        minimum: 2
        title: Sens Replicates
        type: integer
      sens_burn:
        default: 3000
        description: Steps that tgp discards.
        minimum: 0
        title: Sens Burn
        type: integer
      sens_draws:
        default: 500
        description: Draws that tgp keeps.
        minimum: 2
        title: Sens Draws
        type: integer
      sens_thin:
        default: 10
        description: Steps between kept draws.
        minimum: 1
        title: Sens Thin
        type: integer
      nn_lhs:
        default: 100
        description: Monte Carlo rows behind each draw of the indices.
        minimum: 2
        title: Nn Lhs
        type: integer
      sens_rows:
        anyOf:
        - minimum: 10
          type: integer
        - type: 'null'
        default: null
        description: 'Give tgp at most this many rows, chosen at random: its cost is cubic.'
        title: Sens Rows
      rank_ranges:
        description: 'Rule 1: by each criterion, an input''s ranks must span less than this.'
        items:
          type: integer
        minItems: 1
        title: Rank Ranges
        type: array
      ranks_ignored:
        description: 'Rule 1: the lowest ranks that each criterion ignores.'
        items:
          type: integer
        title: Ranks Ignored
        type: array
      min_drop:
        default: 0.008
        description: 'Rule 2: the drop in mean main effect to exceed.'
        minimum: 0
        title: Min Drop
        type: number
      rule:
        default: 1
        description: The stopping rule that `selected` follows. Where the screen kept every input, 1 needs
          both rules.
        maximum: 2
        minimum: 1
        title: Rule
        type: integer
    title: ChangLeeOptions
    type: object
  CpStage:
    additionalProperties: false
    properties:
      n_resamples:
        default: 500
        description: The number of bootstrap resamples.
        maximum: 1000000
        minimum: 1
        title: N Resamples
        type: integer
      variance:
        default: unbiased
        description: 'The error variance behind the t-values and the resamples: RSS / (rows - columns),
          or RSS / rows, which reproduces Cheng''s slides.'
        enum:
        - unbiased
        - mle
        title: Variance
        type: string
      criterion:
        default: unbiased-min-p
        description: 'The best model: the smallest one with Cp <= p, or the one with the lowest Cp.'
        enum:
        - unbiased-min-p
        - min-cp
        title: Criterion
        type: string
      t_threshold:
        default: 1.7320508075688772
        description: A promising model keeps the factors whose |t| is above this.
        exclusiveMinimum: 0
        title: T Threshold
        type: number
      keep_intercept:
        default: false
        description: Keep the intercept in every model. Otherwise it can be dropped like any factor.
        title: Keep Intercept
        type: boolean
      device:
        default: cpu
        description: Where the regressions run. `gpu` needs CuPy and CUDA.
        enum:
        - cpu
        - gpu
        title: Device
        type: string
      inputs_from:
        anyOf:
        - enum:
          - gp
          - chang-lee
          type: string
        - type: 'null'
        default: null
        description: Take the runs of this method, and only the inputs that it kept.
        title: Inputs From
    title: CpStage
    type: object
  DesignOptions:
    additionalProperties: false
    properties:
      kind:
        default: latin-hypercube
        description: '`orthogonal` is a two-level design, for `cp-bootstrap` alone.'
        enum:
        - latin-hypercube
        - orthogonal
        title: Kind
        type: string
      runs:
        anyOf:
        - minimum: 2
          type: integer
        - type: 'null'
        default: null
        description: Its size. By default it follows from the budget.
        title: Runs
    title: DesignOptions
    type: object
  Input:
    additionalProperties: false
    properties:
      name:
        description: The name that the simulator receives.
        minLength: 1
        title: Name
        type: string
      distribution:
        default: uniform
        description: One of `uniform`, `log-uniform`, `normal`, `log-normal`, `triangular`, `integer`,
          `categorical`, or the name of a continuous distribution in `scipy.stats`.
        title: Distribution
        type: string
      lower:
        anyOf:
        - type: number
        - type: 'null'
        default: null
        description: Lower bound. It truncates a distribution that goes further.
        title: Lower
      upper:
        anyOf:
        - type: number
        - type: 'null'
        default: null
        description: Upper bound. Equal bounds fix the input.
        title: Upper
      mean:
        anyOf:
        - type: number
        - type: 'null'
        default: null
        description: Mean of a normal input, or of a log-normal one's logarithm.
        title: Mean
      sd:
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: 'null'
        default: null
        description: The standard deviation that goes with `mean`.
        title: Sd
      mode:
        anyOf:
        - type: number
        - type: 'null'
        default: null
        description: Peak of a triangular input.
        title: Mode
      levels:
        anyOf:
        - items:
            anyOf:
            - type: boolean
            - type: integer
            - type: number
            - type: string
          minItems: 1
          type: array
        - type: 'null'
        default: null
        description: Values of a categorical input.
        title: Levels
      nominal:
        anyOf:
        - type: boolean
        - type: integer
        - type: number
        - type: string
        - type: 'null'
        default: null
        description: The value at which the input is fixed once discarded. By default its median, or its
          first level.
        title: Nominal
      label:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: What the answer and the figures call it.
        title: Label
      unit:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Its unit, for the answer and the figures.
        title: Unit
      group:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Inputs of one group also get indices together.
        title: Group
      parameters:
        anyOf:
        - additionalProperties:
            type: number
          type: object
        - type: 'null'
        default: null
        description: 'Those of a SciPy distribution, by SciPy''s names, as in `{a: 2, scale: 3}`.'
        title: Parameters
    required:
    - name
    title: Input
    type: object
  Resources:
    additionalProperties: false
    properties:
      threads:
        default: 1
        description: Cores for each run, or for each MPI task.
        minimum: 1
        title: Threads
        type: integer
      mem_mb:
        default: 2000
        description: Memory for a job on each node that it uses, in MB. It doubles on each retry.
        minimum: 1
        title: Mem Mb
        type: integer
      runtime:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Wall time for each run, in minutes. By default the time-out, or an hour.
        title: Runtime
      partition:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The cluster's partition.
        title: Partition
      tasks:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'MPI tasks. The command starts them: `srun -n {tasks} ...`.'
        title: Tasks
      other:
        additionalProperties:
          anyOf:
          - type: integer
          - type: string
        description: Further Snakemake resources, passed on as they are.
        title: Other
        type: object
    title: Resources
    type: object
  SimulatorOptions:
    additionalProperties: false
    properties:
      command:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: A shell command that makes one run.
        title: Command
      python:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: '`file.py:function` or `module:function`.'
        title: Python
      builtin:
        anyOf:
        - enum:
          - example-1
          - example-2
          type: string
        - type: 'null'
        default: null
        description: One of the paper's two.
        title: Builtin
      manual:
        default: false
        description: You make the runs, and fill in a CSV file for each batch.
        title: Manual
        type: boolean
      budget:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The most runs to make, retries and the check included. Only `chang-lee` needs none.
        title: Budget
      responses:
        description: The responses to study. By default, all that it returns.
        items:
          type: string
        title: Responses
        type: array
      coordinates:
        additionalProperties:
          type: string
        description: For a series, the name of the returned list that holds its coordinates.
        title: Coordinates
        type: object
      failure_codes:
        description: Responses that mean a failed run. Usual ones, such as -999, are found without it.
        items:
          type: number
        title: Failure Codes
        type: array
      not_failure_codes:
        description: Real responses that look like such codes.
        items:
          type: number
        title: Not Failure Codes
        type: array
      existing_runs:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: A table of runs that you have. They cost no budget.
        title: Existing Runs
      templates:
        additionalProperties:
          format: path
          type: string
        description: 'For `command`: files to write in each run''s folder, each with its template.'
        title: Templates
        type: object
      outputs:
        additionalProperties:
          $ref: '#/$defs/TextOutput'
        description: 'For `command`: responses to read from text, in place of JSON.'
        title: Outputs
        type: object
      vectorised:
        default: false
        description: 'For `python`: the function takes many runs at once.'
        title: Vectorised
        type: boolean
      as_array:
        default: false
        description: 'For `python`: it takes an array, in the order of the inputs.'
        title: As Array
        type: boolean
      timeout:
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: 'null'
        default: null
        description: Seconds after which a run counts as failed.
        title: Timeout
      retries:
        default: 0
        description: Further tries for a failed run, from a tenth of the budget.
        minimum: 0
        title: Retries
        type: integer
      give_up_after:
        default: 5
        description: Stop if this many runs fail before any succeeds.
        minimum: 1
        title: Give Up After
        type: integer
      runs_per_job:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Runs in each job. By default it follows from the measured run time, or is 1000 for
          a built-in or vectorised model. With 1, a Python function is loaded anew for each run.
        title: Runs Per Job
      resources:
        $ref: '#/$defs/Resources'
        description: What a run needs.
      envmodules:
        description: Environment modules, loaded with `--sdm env-modules`.
        items:
          type: string
        title: Envmodules
        type: array
      conda:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A conda environment (file or name), used with `--sdm conda`.
        title: Conda
      watch:
        description: Further files whose change makes earlier runs outdated.
        items:
          format: path
          type: string
        title: Watch
        type: array
      unwatch:
        description: Files that the model names or imports, but that do not.
        items:
          format: path
          type: string
        title: Unwatch
        type: array
      still_valid:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Declares earlier runs valid after a change. The notice of the change gives the code.
        title: Still Valid
    title: SimulatorOptions
    type: object
  TableOptions:
    additionalProperties: false
    properties:
      path:
        description: 'The table: CSV, TSV, space-aligned text, xlsx, Parquet or NetCDF.'
        format: path
        title: Path
        type: string
      responses:
        description: 'Columns to explain, each by itself: a name, a number from 1, a pattern such as `y*`,
          or a range such as `a:f`. With `responses_path`, none means all.'
        items:
          type: string
        title: Responses
        type: array
      exclude:
        description: Columns that are not inputs.
        items:
          type: string
        title: Exclude
        type: array
      responses_path:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: A second table that holds the responses.
        title: Responses Path
      categorical:
        description: Columns whose numbers are labels, not amounts.
        items:
          type: string
        title: Categorical
        type: array
      header_row:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: The row of column names, from 1, or 0 for none. By default it is found.
        title: Header Row
      decimal:
        anyOf:
        - enum:
          - point
          - comma
          type: string
        - type: 'null'
        default: null
        description: The decimal mark, where the numbers do not show it (1.234 or 1,234).
        title: Decimal
      sheet:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The workbook's sheet, where several hold a table.
        title: Sheet
      encoding:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The encoding, if not UTF-8, UTF-16 or Windows-1252.
        title: Encoding
      inputs:
        description: The columns that are inputs. By default, all the others.
        items:
          type: string
        title: Inputs
        type: array
      series:
        description: 'Responses of many columns each, as a pattern or range: `flow_*`, or `flow=12:36`.'
        items:
          type: string
        title: Series
        type: array
      blocks:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A column whose equal values mark rows that belong together.
        title: Blocks
      failure_codes:
        description: Responses that mean a failed run. Usual ones, such as -999, are found without it.
        items:
          type: number
        title: Failure Codes
        type: array
      not_failure_codes:
        description: Real responses that look like such codes.
        items:
          type: number
        title: Not Failure Codes
        type: array
      run_dimension:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The NetCDF dimension along which the runs lie.
        title: Run Dimension
    required:
    - path
    title: TableOptions
    type: object
  TextOutput:
    additionalProperties: false
    properties:
      after:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Take the first number after the last such text.
        title: After
      pattern:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Or a regular expression whose group is the number; the last match counts.
        title: Pattern
      column:
        anyOf:
        - type: integer
        - type: string
        - type: 'null'
        default: null
        description: Or a column of a table, by its heading or its place from 1. It makes a series.
        title: Column
      positions:
        anyOf:
        - type: integer
        - type: string
        - type: 'null'
        default: null
        description: The column that holds that series' coordinates.
        title: Positions
      file:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A file in the run's folder. By default, what was printed.
        title: File
    title: TextOutput
    type: object
additionalProperties: false
properties:
  seed:
    default: 1
    description: Every job's seed derives from it.
    minimum: 0
    title: Seed
    type: integer
  methods:
    description: The methods to run.
    items:
      enum:
      - gp
      - chang-lee
      - cp-bootstrap
      type: string
    minItems: 1
    title: Methods
    type: array
  effort:
    default: full
    description: '`quick` gives `chang-lee` shorter chains and fewer rounds, for trying things out.'
    enum:
    - full
    - quick
    title: Effort
    type: string
  table:
    anyOf:
    - $ref: '#/$defs/TableOptions'
    - type: 'null'
    default: null
    description: A table to screen, in place of a simulator.
  simulator:
    anyOf:
    - $ref: '#/$defs/SimulatorOptions'
    - type: 'null'
    default: null
    description: A model to run, in place of a table.
  inputs:
    description: 'The simulator''s inputs: inline, a table, or a SALib problem or parameter file. See
      [Inputs](inputs.md).'
    anyOf:
    - type: string
    - type: object
    - type: array
      items:
        $ref: '#/$defs/Input'
  constraints:
    description: Conditions that every run meets, as in `low < high`.
    items:
      type: string
    title: Constraints
    type: array
  mixtures:
    description: Lists of inputs, each of which sums to one.
    items:
      items:
        type: string
      type: array
    title: Mixtures
    type: array
  correlations:
    description: Rank correlations of inputs, each as `[name, name, value]`.
    items:
      maxItems: 3
      minItems: 3
      prefixItems:
      - type: string
      - type: string
      - type: number
      type: array
    title: Correlations
    type: array
  design:
    $ref: '#/$defs/DesignOptions'
    description: The first design, which all methods share.
  summaries:
    description: The numbers to take of each series, for a method that takes no series.
    items:
      enum:
      - mean
      - median
      - min
      - max
      - range
      - sd
      - sum
      - first
      - last
      - integral
      - peak_at
      type: string
    title: Summaries
    type: array
  folder:
    default: .
    description: Paths are relative to it. By default, the study file's folder.
    format: path
    title: Folder
    type: string
  out:
    default: results
    description: The output folder, relative to the working directory.
    format: path
    title: Out
    type: string
  gp:
    $ref: '#/$defs/AdaptiveOptions'
    description: The default method. It fits a smooth, flexible model of all inputs, and tests each against
      shuffled copies.
  chang_lee:
    $ref: '#/$defs/ChangLeeOptions'
    description: Chang and Lee's pipeline. Decision trees screen the inputs, and a Gaussian process ranks
      those that pass.
  cp_bootstrap:
    $ref: '#/$defs/CpStage'
    description: Cheng's method. It picks a straight-line model by Mallows' Cp, and resamples to see how
      stable that choice is.
title: Study
type: object
