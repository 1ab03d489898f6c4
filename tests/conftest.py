import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from esa_search import ESA, build
from support.corpus import ANIMALS_AND_THINGS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_user_folders(tmp_path_factory):
    """No test touches the real user's cache, data or default index."""
    os.environ["ESA_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["ESA_DATA"] = str(tmp_path_factory.mktemp("data"))
    os.environ.pop("ESA_INDEX", None)


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and judgements beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(scope="session")
def small_index(tmp_path_factory, private_user_folders):
    """The folder of an index of `support.corpus.ANIMALS_AND_THINGS`. Do not change it."""
    return build(ANIMALS_AND_THINGS, tmp_path_factory.mktemp("small") / "index").index


@pytest.fixture(scope="session")
def small_esa(small_index):
    return ESA(small_index)
