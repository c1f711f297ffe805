import shutil
from pathlib import Path

from vitalfew.report.files import written_files
from vitalfew.result import load_results
from vitalfew.study.finish import describe_source, finish_study
from vitalfew.study.plan import Plan, TableFacts


def main(
    results: list[Path],
    plan: Plan,
    table: Path | None,
    versions: dict[str, str],
    threads: int,
    gallery: Path,
) -> None:
    found = [result for file in results for result in load_results(file)]
    source = describe_source(plan, TableFacts.load(table) if table else None)
    source.details["versions"] = versions
    finish_study(plan, source, found, threads)
    gallery.mkdir(parents=True)
    for file in written_files(plan.study.out):
        if file.suffix == ".png":
            shutil.copy(file, gallery)
