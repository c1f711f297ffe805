"""Which of the stored runs belong to the simulator as it is now."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from vitalfew.core.errors import UserError, listing
from vitalfew.core.files import read_json, write_json
from vitalfew.core.seeds import digest
from vitalfew.runs.store import Store, reading
from vitalfew.simulators.fingerprint import Fingerprint, hash_file

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Version:
    """A numbered folder of the store, and one state of the simulator that is valid for it."""

    number: int
    fingerprint: Fingerprint
    created: str

    def store(self, root: Path) -> Store:
        return Store(root / str(self.number))

    def save(self, root: Path) -> None:
        if not (root / "format.json").exists():
            write_json(root / "format.json", {"format_version": FORMAT_VERSION}, durable=True)
        file = self.store(root).path / f"simulator-{digest(self.fingerprint.record)[:12]}.json"
        if not file.exists():
            write_json(file, {"created": self.created} | self.fingerprint.record, durable=True)


def stored_versions(root: Path) -> list[Version]:
    """The oldest first."""
    marker = root / "format.json"
    with reading(marker, "Delete it, and it is written anew."):
        found = int(read_json(marker)["format_version"]) if marker.exists() else FORMAT_VERSION
    if found > FORMAT_VERSION:
        raise UserError(
            f"The runs in {root} have format {found}, and this vitalfew reads up to "
            f"{FORMAT_VERSION}. Upgrade vitalfew."
        )
    versions = []
    for file in root.glob("*/simulator-*.json"):
        with reading(file):
            saved = read_json(file)
            fingerprint = Fingerprint(saved["definition"], saved["files"], saved.get("parts", {}))
            versions.append(Version(int(file.parent.name), fingerprint, saved["created"]))
    return sorted(versions, key=lambda version: version.created)


def choose_version(
    root: Path,
    definition: dict[str, Any],
    files: list[str],
    study_folder: Path,
    still_valid: str | None,
    parts: dict[str, str] | None = None,
) -> tuple[Version, list[str]]:
    """The version to go on with, and what the user must be told of it."""
    stored = _with_all_known_files(stored_versions(root))
    # Where every run failed, the cause may lie outside the study, so those runs are tried anew.
    usable = [version for version in stored if not _has_only_failures(version.store(root))]
    useful = [version for version in usable if version.store(root).has_any("ok")]
    # A file that was absent or empty when runs succeeded is one that they write, such as a log.
    written = {name for v in useful for name, found in v.fingerprint.files.items() if not found}
    hashes = {name: None if name in written else hash_file(study_folder / name) for name in files}
    current = Fingerprint(definition, hashes, parts or {})
    now = datetime.now(UTC).isoformat()

    def changes(version: Version) -> list[str]:
        return version.fingerprint.changes(current)

    def code(version: Version) -> str:
        return f"{version.number}-{digest(current.record)[:8]}"

    declared = [version for version in useful if code(version) == still_valid]
    if declared and all(map(changes, declared)):
        _check_same_inputs(declared[-1].fingerprint.definition, definition)
        return Version(declared[-1].number, current, now), []
    if matching := [version for version in declared or usable if not changes(version)]:
        return replace(matching[-1], fingerprint=current), []
    # By its folders, so that runs whose description was lost are never taken for this version's.
    numbers = [int(folder.name) for folder in root.glob("*") if folder.name.isdecimal()]
    fresh = Version(max(numbers, default=0) + 1, current, now)
    if not useful:
        return fresh, []
    latest = useful[-1]
    return fresh, [
        f"The study changed ({listing(changes(latest))}), so it starts afresh. The "
        f"{latest.store(root).count_finished()[0]} earlier runs are kept in "
        f"{root.name}/{latest.number}, and not used. If they are still valid, set "
        f'`still_valid: "{code(latest)}"` under `simulator` to go on with them.'
    ]


def _with_all_known_files(versions: list[Version]) -> list[Version]:
    """A file or part that came to be watched later counts as it was first seen."""
    completed = []
    for version in versions:
        own, files, parts = version.fingerprint, dict[str, str | None](), dict[str, str]()
        for other in reversed(versions):
            if other.number == version.number and not own.changes(other.fingerprint):
                files |= other.fingerprint.files
                parts |= other.fingerprint.parts
        completed.append(replace(version, fingerprint=replace(own, files=files, parts=parts)))
    return completed


def _has_only_failures(store: Store) -> bool:
    return store.has_any("failed") and not store.has_any("ok")


def _check_same_inputs(earlier: dict[str, Any], current: dict[str, Any]) -> None:
    before, after = ({spec["name"]: spec for spec in d["inputs"]} for d in (earlier, current))
    different = [
        name
        for name in before | after
        if name not in before
        or name not in after
        or before[name]["distribution"] != after[name]["distribution"]
        or any(level not in after[name]["levels"] for level in before[name].get("levels", []))
    ]
    if different:
        raise UserError(
            f"The earlier runs cannot be valid, since these inputs were added, removed or changed "
            f"in kind: {listing(different)}. Remove `still_valid`."
        )
    for ties in ("constraints", "mixtures", "correlations"):
        if earlier.get(ties) != current.get(ties):
            raise UserError(
                f"The earlier runs cannot be valid, since the {ties} changed. Remove `still_valid`."
            )
