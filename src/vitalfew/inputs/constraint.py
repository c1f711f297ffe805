"""A condition on inputs. Python's parser reads it; only arithmetic is ever done with it."""

import ast
import re
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from vitalfew.core.errors import UserError, listing, suggest
from vitalfew.inputs.definition import Input

_ARITHMETIC: dict[type, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_COMPARISONS: dict[type, np.ufunc] = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_FUNCTIONS: dict[str, np.ufunc] = {
    "abs": np.absolute,
    "min": np.minimum,
    "max": np.maximum,
    **{name: getattr(np, name) for name in ("sqrt", "exp", "log", "log10", "sin", "cos", "tan")},
}
# Quoted text, a name in backticks, a number, a bare name, or the power sign.
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\d[\w.]*|[^\W\d][\w.]*|[\^#]""")

# An input's name, a number, or a function with how many of the results before it are its arguments.
_Step = str | float | tuple[Callable[..., Any], int]


class Constraint:
    def __init__(self, text: str, inputs: Mapping[str, Input]) -> None:
        self.text, self._inputs = text, inputs
        self._by_placeholder: dict[str, str] = {}
        self._steps: list[_Step] = []
        try:
            source = _TOKEN.sub(self._as_python, " ".join(text.splitlines())).strip()
            self._add_condition(ast.parse(source, mode="eval").body)
        except SyntaxError:
            self._refuse(
                "cannot be read. Write it like `a + b <= 1`, with backticks around a name that "
                "holds spaces or signs."
            )
        except RecursionError, MemoryError, OverflowError:
            self._refuse("is too long, or holds too large a number.")
        self.names = list(dict.fromkeys(self._by_placeholder.values()))
        if not self.names:
            self._refuse("names no input.")

    def __str__(self) -> str:
        return f"the constraint {self.text!r}"

    def holds(self, values: Mapping[str, np.ndarray]) -> np.ndarray:
        results: list[Any] = []
        with np.errstate(all="ignore"):
            for step in self._steps:
                if isinstance(step, tuple):
                    function, count = step
                    results[-count:] = [function(*results[-count:])]
                else:
                    results.append(values[step] if isinstance(step, str) else step)
        return results[0]

    def _as_python(self, token: re.Match[str]) -> str:
        """Placeholders let an input be called `lambda` or `soil.depth`."""
        word = token[0]
        is_call = token.string[token.end() :].lstrip().startswith("(")
        name = word.strip("`")
        if word == "#":
            raise SyntaxError  # Python would drop the rest as a comment
        if word == "^":
            return "**"
        if (is_call and word in _FUNCTIONS) or word[0] in "'\"" or word[0].isdigit():
            return word
        if name in self._inputs:
            placeholder = f"input_{len(self._by_placeholder)}"
            self._by_placeholder[placeholder] = name
            return f" {placeholder} "
        if word in ("and", "or", "not"):
            return word
        if word.lower() not in ("true", "false"):
            self._refuse(
                f"calls {word!r}. The functions are {listing(_FUNCTIONS)}."
                if is_call
                else f"names {name!r}, which is not an input. {suggest(name, self._inputs)}"
            )
        return word.capitalize()

    def _add_condition(self, node: ast.expr) -> None:
        match node:
            case ast.BoolOp(operator, parts):
                join = np.logical_and if isinstance(operator, ast.And) else np.logical_or
                for position, part in enumerate(parts):
                    self._add_condition(part)
                    self._steps += [(join, 2)] if position else []
            case ast.UnaryOp(ast.Not(), operand):
                self._add_condition(operand)
                self._steps.append((np.logical_not, 1))
            case ast.Compare(first, operators, others):
                for position, left in enumerate([first, *others[:-1]]):
                    self._add_comparison(left, operators[position], others[position])
                    self._steps += [(np.logical_and, 2)] if position else []
            case _:
                self._refuse("needs a comparison, such as `<` or `>=`, in each of its parts.")

    def _add_comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> None:
        if type(operator) not in _COMPARISONS:
            raise SyntaxError
        name, other = (right, left) if isinstance(left, ast.Constant) else (left, right)
        spec = self._input_at(name)
        is_equality = isinstance(operator, ast.Eq | ast.NotEq)
        if spec and spec.levels and is_equality and isinstance(other, ast.Constant):
            # A level that the input lacks can only be a slip, unless the input has been fixed.
            if other.value not in spec.levels and not spec.is_fixed:
                hint = suggest(str(other.value), spec.level_names)
                self._refuse(f"has {other.value!r}, which is not a level of {spec.name!r}. {hint}")
            self._add_levels(spec, [level == other.value for level in spec.levels])
            self._steps.append(1.0)
        else:
            self._add_number(left)
            self._add_number(right)
        self._steps.append((_COMPARISONS[type(operator)], 2))

    def _add_number(self, node: ast.expr) -> None:
        match node:
            case ast.Constant(int() | float() as number):
                self._steps.append(float(number))
            case ast.Name() if spec := self._input_at(node):
                if any(isinstance(level, str) for level in spec.levels or []):
                    self._refuse(
                        f"can only compare {spec.name!r} with a quoted level, by == or !=."
                    )
                if spec.levels:
                    self._add_levels(spec, spec.levels)
                else:
                    self._steps.append(spec.name)
            case ast.UnaryOp(sign, operand) if type(sign) in _ARITHMETIC:
                self._add_number(operand)
                self._steps.append((_ARITHMETIC[type(sign)], 1))
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                self._add_number(left)
                self._add_number(right)
                self._steps.append((_ARITHMETIC[type(operator)], 2))
            case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
                function = _FUNCTIONS[name]
                if min(len(arguments), 2) != function.nin:
                    self._refuse(f"gives {name} the wrong number of arguments.")
                for argument in arguments:
                    self._add_number(argument)
                self._steps += [(function, function.nin)] * max(len(arguments) - 1, 1)
            case _:
                raise SyntaxError

    def _add_levels(self, spec: Input, numbers: list[Any]) -> None:
        by_level = np.array(numbers, dtype=float)
        self._steps += [spec.name, (lambda codes: by_level[codes.astype(int)], 1)]

    def _input_at(self, node: ast.expr) -> Input | None:
        name = self._by_placeholder.get(node.id) if isinstance(node, ast.Name) else None
        return self._inputs[name] if name else None

    def _refuse(self, fault: str) -> NoReturn:
        raise UserError(f"The constraint {self.text!r:.200} {fault}") from None
