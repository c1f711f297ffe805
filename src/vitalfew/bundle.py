"""Where the workflow, its environments, scripts, studies and profiles lie."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them at its top.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
SNAKEFILE = ROOT / "workflow" / "Snakefile"
DEMO_STUDY = ROOT / "config" / "config.yaml"
