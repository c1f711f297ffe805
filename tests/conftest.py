import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

# As in a workflow job: the matrices are small, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Otherwise each of the many jobs that the tests start would compile the library again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A shell's background command ignores Ctrl-C, and the tests' commands would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("VITALFEW_DATA")
    if not folder:
        pytest.skip("set VITALFEW_DATA to the folder of public data sets")
    return Path(folder)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where every tool should be installed, a skip would hide a test that never ran."""
    report = yield
    if report.skipped and os.environ.get("VITALFEW_REQUIRE_TOOLS"):
        reason = str(report.longrepr[-1])
        if "GPU" not in reason and "BayesTree" not in reason:
            report.outcome, report.longrepr = "failed", f"This test must not skip here. {reason}"
    return report
