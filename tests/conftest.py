from functools import cache

import pytest

import condgen
from condgen.app.presets import example_photos


@pytest.fixture(scope="session")
def load():
    return cache(condgen.load)


@pytest.fixture(scope="session")
def captioner(load):
    return load("caption-soft")


@pytest.fixture(scope="session")
def photos():
    return example_photos()


@pytest.fixture(scope="session")
def cat(captioner, photos):
    return captioner.encode(photos["cat"])
