from pathlib import Path

from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.result import save_results
from vitalfew.runs.campaign import Campaign
from vitalfew.study.gp_rounds import analyse_runs


def main(campaign: Campaign, options: AdaptiveOptions, budget: int, results: Path) -> None:
    save_results(results, analyse_runs(campaign, options, budget))
