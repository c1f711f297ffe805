"""From the ties that a study declares to its blocks, or to a message that says what to mend."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from vitalfew.core.errors import UserError, suggest
from vitalfew.inputs.block import Block, Tie
from vitalfew.inputs.constraint import Constraint
from vitalfew.inputs.copula import Correlation
from vitalfew.inputs.definition import Input
from vitalfew.inputs.marginal import Marginal
from vitalfew.inputs.mixture import Mixture


def blocks_of(
    inputs: Mapping[str, Input],
    marginals: Mapping[str, Marginal],
    constraints: Sequence[str],
    mixtures: Sequence[Sequence[str]],
    correlations: Sequence[tuple[str, str, float]],
) -> list[Block]:
    """In the inputs' order. A fixed input is a constant, and joins nothing."""
    from scipy.cluster.hierarchy import DisjointSet

    shares = _shares(mixtures, inputs)
    ties: list[Tie] = [Constraint(text, inputs) for text in constraints]
    ties += [Mixture([inputs[name] for name in names], marginals) for names in mixtures]
    ties += _correlations(correlations, inputs, shares)

    joined = DisjointSet([*inputs, *range(len(ties))])
    for number, tie in enumerate(ties):
        for name in tie.names:
            if not inputs[name].is_fixed:
                joined.merge(number, name)
    by_root: dict[object, list[Tie]] = {}
    for number, tie in enumerate(ties):
        by_root.setdefault(joined[number], []).append(tie)

    order = {name: position for position, name in enumerate(inputs)}
    blocks = []
    for own in by_root.values():
        names = sorted({name for tie in own for name in tie.names}, key=order.__getitem__)
        blocks.append(Block([inputs[name] for name in names], own, marginals))
    return sorted(blocks, key=lambda block: order[block.inputs[0].name])


def _shares(mixtures: Sequence[Sequence[str]], inputs: Mapping[str, Input]) -> set[str]:
    if any(len(names) < 2 for names in mixtures):
        raise UserError("Each list under `mixtures` needs two or more inputs.")
    counts = Counter(name for names in mixtures for name in names)
    _check_known("mixtures", counts, inputs)
    for name, times in counts.items():
        if times > 1:
            raise UserError(f"`mixtures` names {name!r} twice. An input can be in only one.")
    return set(counts)


def _correlations(
    declared: Sequence[tuple[str, str, float]], inputs: Mapping[str, Input], shares: set[str]
) -> list[Correlation]:
    """Without those of a fixed input, which has no ranks."""
    pairs: dict[frozenset[str], Correlation] = {}
    for first, second, value in declared:
        pair, key = Correlation([first, second], value), frozenset([first, second])
        _check_known("correlations", pair.names, inputs)
        if first == second or (key in pairs and pairs[key].value != value):
            raise UserError(f"Give {pair} once, and for two different inputs.")
        if not -1 < value < 1:
            raise UserError(f"Give {pair} a value between -1 and 1, both excluded, not {value:g}.")
        for name in pair.names:
            if inputs[name].levels:
                raise UserError(f"Remove {pair}: {name!r} is categorical, and has no ranks.")
            if name in shares:
                raise UserError(f"Remove {pair}: its mixture decides how {name!r} varies.")
        pairs[key] = pair
    return [
        pair
        for pair in pairs.values()
        if pair.value and not any(inputs[name].is_fixed for name in pair.names)
    ]


def _check_known(option: str, names: Iterable[str], inputs: Mapping[str, Input]) -> None:
    for name in names:
        if name not in inputs:
            raise UserError(
                f"`{option}` names {name!r}, which is not an input. {suggest(name, inputs)}"
            )
