"""What another workflow, or the next maintainer, does with this one."""

import os
import re
import shutil
import sys
from pathlib import Path

from lab import ROOT, SNAKEMAKE, Lab, run, selected

FOURTH_METHOD = {
    "src/vitalfew/correlation/__init__.py": "",
    "src/vitalfew/correlation/options.py": """
from dataclasses import dataclass
from vitalfew.core.options import option

@dataclass(frozen=True)
class CorrelationOptions:
    keep: int = option("How many inputs to select.", 1, ge=1)
""",
    "src/vitalfew/correlation/analyse.py": """
import pandas as pd
from vitalfew.result import Result, selection_table

def analyse(sample, keep):
    strength = sample.X.corrwith(pd.Series(sample.y)).abs().sort_values(ascending=False)
    found = pd.DataFrame({"selected": strength.rank(ascending=False) <= keep})
    table = selection_table("correlation", sample.response, sample.all_inputs, found, {})
    return Result("correlation", sample.response, table)
""",
    "scripts/correlation.py": """
from pathlib import Path
from vitalfew.core.dataset import Dataset
from vitalfew.correlation.analyse import analyse
from vitalfew.result import save_results

def main(data: Path, keep: int, results: Path):
    save_results(results, [analyse(sample, keep) for sample in Dataset.load(data).samples()])
""",
    "workflow/rules/correlation.smk": """
rule correlation:
    input: data=data_of("correlation")
    output: results=result_of("correlation")
    log: LOGS / "correlation.log"
    params: keep=STUDY.correlation.keep
    shell: script("correlation", "input.data", "params.keep", "output.results")
""",
}
ROW = """
from vitalfew.correlation.options import CorrelationOptions
_ROWS.append(Method("correlation", "The strongest correlations.", CorrelationOptions))
METHODS = """


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_fourth_method_and_a_change_to_its_code_which_repeats_no_simulation(tmp_path):
    copy = tmp_path / "copy"
    for folder in ["src", "scripts", "workflow", "envs", "profiles"]:
        shutil.copytree(ROOT / folder, copy / folder)
    for name, text in FOURTH_METHOD.items():
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text(text)
    edit(copy / "src/vitalfew/methods.py", "\nMETHODS = ", ROW)
    environment = os.environ | {"PYTHONPATH": str(copy / "src")}
    lab = Lab(tmp_path / "lab")
    lab.study["correlation"] = {"keep": 2}
    lab.run("--method", "correlation", env=environment)
    assert selected(lab.out, "correlation") == {"a", "b"}

    edit(copy / "src/vitalfew/correlation/analyse.py", "<= keep", "< keep")
    printed = lab.run("--method", "correlation", "-v", env=environment)
    assert selected(lab.out) == {"a"}
    assert set(re.findall(r"^(?:local)?rule (\w+):", printed, re.M)) == {
        "correlation",
        "report",
        "all",
    }
    assert len(lab.calls) == 12


def test_the_documented_module_takes_the_table_of_a_rule(tmp_path):
    page = (ROOT / "docs" / "first-steps.md").read_text()
    (tmp_path / "Snakefile").write_text(re.findall(r"```python\n(.*?)```", page, re.S)[-1])
    rows = "".join(f"{i % 7},{i % 5},{i % 7 + i % 11 / 50}\n" for i in range(40))
    (tmp_path / "make_runs.py").write_text(f"print('a,b,yield', {rows!r}, sep=chr(10))")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    snakemake = [*SNAKEMAKE, "--cores", "2"]
    run(snakemake, cwd=tmp_path, env=os.environ | {"PATH": path})
    assert selected(tmp_path / "screening") == {"a"}
    assert "Nothing to be done" in run(snakemake, cwd=tmp_path)
