import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("VITALFEW_DATA")
    if not folder:
        pytest.skip("set VITALFEW_DATA to the folder of public data sets")
    return Path(folder)
