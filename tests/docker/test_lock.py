"""The image installs with --no-deps, so a stale lock would show only when it is built."""

import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = Path(__file__).parents[2]
LOCK = (PROJECT / "docker/requirements.lock").read_text()
LOCKED = dict(re.findall(r"^([\w-]+)==(\S+)", LOCK, re.MULTILINE))


def test_the_lock_satisfies_the_project():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    extras = re.findall(r"--extra (\w+)", (PROJECT / "docker/lock.sh").read_text())
    wanted = project["dependencies"] + [
        each for extra in extras for each in project["optional-dependencies"][extra]
    ]
    for requirement in map(Requirement, wanted):
        version = LOCKED.get(canonicalize_name(requirement.name))
        assert version, f"{requirement} is not locked: run docker/lock.sh"
        assert version in requirement.specifier, (
            f"{requirement} is locked at {version}: run docker/lock.sh"
        )


def test_the_lock_names_no_index_and_no_torch():
    assert "://" not in LOCK
    assert not LOCKED.keys() & {"torch", "transformers"}
