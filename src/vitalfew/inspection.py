"""Snakemake's modes that describe the workflow and run no job."""

from collections.abc import Iterable

_FLAGS = {
    *("--dag", "--rulegraph", "--filegraph", "--d3dag", "--lint", "--report"),
    *("--list", "--list-rules", "-l", "--list-target-rules", "--lt", "--list-conda-envs"),
    *("--summary", "-S", "--detailed-summary", "-D"),
}


def only_inspects(flags: Iterable[str]) -> bool:
    given = {flag.partition("=")[0] for flag in flags}
    return bool(given & _FLAGS) and "--report-after-run" not in given
