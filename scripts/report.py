import shutil
from pathlib import Path

from vitalfew.report.source import Source
from vitalfew.report.write import write_report
from vitalfew.result import load_results
from vitalfew.study.plan import Campaign


def main(
    results: list[Path],
    campaign: Campaign | None,
    source: Source,
    threads: int,
    page: Path,
    gallery: Path,
) -> None:
    found = [result for file in results for result in load_results(file)]
    if campaign:
        from vitalfew.runs.export import export_runs

        export_runs(campaign, found, source)
    write_report(page.parent, source, found, threads)
    shutil.copytree(
        page.parent / "figures", gallery, ignore=shutil.ignore_patterns("*.pdf", "*.csv")
    )
