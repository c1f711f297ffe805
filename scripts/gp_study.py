from pathlib import Path

from vitalfew.core.seeds import derive_seed
from vitalfew.gp.adaptive.analyse import analyse_study
from vitalfew.gp.adaptive.options import AdaptiveOptions
from vitalfew.inputs.space import Space
from vitalfew.result import save_results, with_versions
from vitalfew.runs.history import load_history
from vitalfew.study.plan import Campaign


def main(campaign: Campaign, options: AdaptiveOptions, budget: int, results: Path) -> None:
    history, seed = load_history(campaign, "gp"), derive_seed(campaign.seed, "gp")
    found = analyse_study(history, Space(campaign.inputs), options, budget, seed)
    save_results(results, with_versions(found))
