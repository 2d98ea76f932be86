"""A user must get the libraries that the tests ran on, although the tests' own libraries hold some of them back."""

from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

LINES = (Path(__file__).resolve().parents[2] / "requirements.txt").read_text(encoding="utf-8").splitlines()
LISTED = [Requirement(text) for line in LINES if (text := line.partition("#")[0].strip())]
REQUIREMENTS = [requirement for requirement in LISTED if requirement.name != "regex"]  # which is numbered by date


@pytest.mark.parametrize("requirement", REQUIREMENTS, ids=lambda requirement: requirement.name)
def test_no_later_major_version_than_the_tested_one_can_be_installed(requirement):
    tested = Version(version(requirement.name))
    assert tested in requirement.specifier
    assert f"{tested.major + 1}.0.1" not in requirement.specifier
