from pathlib import Path

from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.gp.sampling.rounds import analyse_runs
from vitalfew.result import save_results
from vitalfew.runs.campaign import Campaign


def main(campaign: Campaign, options: AdaptiveOptions, budget: int, results: Path) -> None:
    save_results(results, analyse_runs(campaign, options, budget))
