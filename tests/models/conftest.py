import os
from pathlib import Path

import pytest

from wordweave.models.fluent.pull import pull
from wordweave.models.registry import Registry


@pytest.fixture(scope="session")
def pulled(request):
    """A data folder with the real pretrained model, which is kept in pytest's cache between runs."""
    if not os.environ.get("WORDWEAVE_TEST_HUB"):
        pytest.skip("needs the 1 GB pretrained model: set WORDWEAVE_TEST_HUB=1 to download it")
    folder = Path(request.config.cache.mkdir("pulled"))
    pull(folder)
    return folder


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    return Registry(tmp_path_factory.mktemp("no-bundles"))


@pytest.fixture(scope="session")
def with_fluent(pulled):
    return Registry(pulled)
