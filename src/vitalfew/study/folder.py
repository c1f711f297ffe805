"""Which names in an output folder are vitalfew's own. All the others are the user's."""

from pathlib import Path

from vitalfew.core.errors import UserError, listing
from vitalfew.core.files import write_text
from vitalfew.report.files import FILE_NAMES
from vitalfew.study.model import Study

RUN_OUTPUTS = ["runs.csv", "reduced_inputs.csv"]
RUN_FILES = [*RUN_OUTPUTS, "runs_in_full.csv"]
# Version 0.2.0 recorded the names of its files, but not of these.
_FOLDERS_OF_0_2 = ["work", "logs", "store", "manual"]


def own_folder(out: Path, name: str) -> Path:
    """`out/name`, or a folder inside it where the user already has one of that name."""
    return out / name / "vitalfew" if _is_the_users(out, name) else out / name


def output_names(study: Study) -> list[str]:
    """The fixed names that the study writes to."""
    if not study.simulator:
        return list(FILE_NAMES)
    return [*FILE_NAMES, *RUN_FILES, "store", *(["manual"] if study.simulator.manual else [])]


def check_safe_to_write(out: Path, names: list[str], files_read: list[Path]) -> None:
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Name a folder for the output (--out).")
    targets = [(out / name).resolve() for name in names]
    for file in files_read:
        if file.resolve() in targets:
            raise UserError(
                f"The study reads {file}, which its results would replace. "
                "Choose another output folder (--out), or read a copy."
            )
    if foreign := [name for name in names if _is_the_users(out, name)]:
        raise UserError(
            f"{out.resolve()} already holds {listing(foreign)}, which vitalfew did not write and "
            "would change. Choose another output folder (--out)."
        )


def claim(out: Path, paths: list[Path]) -> None:
    """Record files and folders as vitalfew's own, before anything is written to them."""
    names = claimed_names(out)
    if new := {str(path.relative_to(out)) for path in paths} - names:
        _write_record(out, names | new)


def disclaim(out: Path, names: set[str]) -> None:
    _write_record(out, claimed_names(out) - names)


def claimed_names(out: Path) -> set[str]:
    names = set(_record(out).read_text().split()) if _record(out).is_file() else set()
    is_of_0_2 = "report.html" in names and not any(name.startswith("work") for name in names)
    return names.union(_FOLDERS_OF_0_2) if is_of_0_2 else names


def answer_text(out: Path) -> str:
    answer = (out / "answer.txt").read_text(encoding="utf-8")
    return f"\n{answer.rstrip()}\n\nFull report: {(out / 'report.html').resolve()}"


def _is_the_users(out: Path, name: str) -> bool:
    path = out / name
    # A store that was restored from a backup comes without the record.
    if name in claimed_names(out) or (name == "store" and (path / "format.json").exists()):
        return False
    return any(path.iterdir()) if path.is_dir() else path.exists()


def _write_record(out: Path, names: set[str]) -> None:
    write_text(_record(out), "".join(f"{name}\n" for name in sorted(names)))


def _record(out: Path) -> Path:
    return out / ".vitalfew"
