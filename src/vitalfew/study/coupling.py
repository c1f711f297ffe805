"""Faults in how a simulator is coupled, found before any run is spent."""

import re
import shlex
from collections import Counter
from pathlib import Path

from vitalfew.core.errors import UserError, listing
from vitalfew.inputs.definition import Input
from vitalfew.simulators.builtin import BUILTINS
from vitalfew.simulators.command import read_template
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.simulators.outputs import INPUT_SUFFIX
from vitalfew.simulators.placeholders import fill_template, template_fields
from vitalfew.simulators.text_output import pattern_of


def check_coupling(options: SimulatorOptions, inputs: list[Input], study_folder: Path) -> None:
    _check_inputs(options, inputs)
    files = [*options.templates.values(), *options.watch]
    if options.python:
        source, _, function = options.python.rpartition(":")
        if not source or not function.isidentifier():
            raise UserError("simulator.python must be `file.py:function` or `module:function`.")
        files += [study_folder / source] if source.endswith(".py") else []
    for file in files:
        if not file.is_file():
            raise UserError(f"The simulator's file {file} does not exist.")
    if options.command:
        _check_command(options, inputs)


def _check_inputs(options: SimulatorOptions, inputs: list[Input]) -> None:
    if all(spec.is_fixed for spec in inputs):
        raise UserError("The simulator has no input that varies. List its inputs under `inputs`.")
    names = Counter([*(spec.name for spec in inputs), *(options.responses or options.outputs)])
    if twice := [repr(name) for name, times in names.items() if times > 1]:
        raise UserError(
            f"Duplicate names among the inputs and responses: {listing(twice)}. What a model "
            f"returns under an input's name is the response NAME{INPUT_SUFFIX}."
        )
    if options.builtin and len(inputs) != (needed := BUILTINS[options.builtin].n_inputs):
        raise UserError(f"{options.builtin} takes {needed} inputs, not {len(inputs)}.")


def _check_command(options: SimulatorOptions, inputs: list[Input]) -> None:
    try:
        shlex.split(options.command or "", comments=True)
    except ValueError as error:
        raise UserError(f"simulator.command cannot be read: {error}.") from error
    for name, output in options.outputs.items():
        if output.column is not None:
            continue
        try:
            groups = pattern_of(output).groups
        except re.error as error:
            raise UserError(f"The pattern of the output {name!r} is not valid: {error}.") from error
        if groups != 1:
            raise UserError(f"The pattern of the output {name!r} needs one group: the number.")
    if options.templates:
        _check_templates(options, inputs)


def _check_templates(options: SimulatorOptions, inputs: list[Input]) -> None:
    examples: dict[str, object] = {"seed": 1}
    for spec in inputs:
        number = 1 if spec.distribution == "integer" else 1.0
        examples[spec.name] = spec.levels[0] if spec.levels else number
    used: set[str] = set()
    for name, path in options.templates.items():
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise UserError(
                f"The file {name!r} of simulator.templates must lie in the run's folder."
            )
        template = read_template(path)
        fill_template(template, examples)
        used |= template_fields(template)
    unused = [spec.name for spec in inputs if spec.name not in used and not spec.is_fixed]
    # Such an input would be reported as inert, though the model never saw it.
    if unused and not re.search(r"\{input\}|input\.json", options.command or ""):
        raise UserError(
            f"No template uses {listing(unused)}. Write each as {{{{name}}}} in a template, or "
            "pass {input} to the command."
        )
