"""The lists of libraries agree with each other and with the imports, and a library that is too old is named."""

import ast
import re
import sys
import tomllib
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
import yaml

from musher.base.installed_libraries import library_faults
from musher.base.optional_packages import EXTRAS
from support.cli import ENVIRONMENT, finish, musher, python

CHECKOUT = Path(__file__).parents[2]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
DECLARED = PROJECT["dependencies"]
OPTIONAL = [each for libraries in PROJECT["optional-dependencies"].values() for each in libraries]
LOWEST = dict(re.match(r"([\w.-]+)>=([\d.]+)", each).groups() for each in DECLARED + OPTIONAL)
ROS_DEPENDENCIES = [each for each in ET.parse(CHECKOUT / "package.xml").iter() if each.tag in ("depend", "exec_depend")]


def test_requirements_txt_repeats_pyproject():
    lines = (CHECKOUT / "requirements.txt").read_text().splitlines()
    assert [line for line in lines if not line.startswith("#")] == DECLARED


def test_the_extras_that_errors_name_are_pyproject_s():
    assert PROJECT["optional-dependencies"] == EXTRAS


def test_package_xml_gives_the_same_lower_bounds():
    renamed = {"bs4": "beautifulsoup4", "pil": "pillow", "yaml": "pyyaml"}
    for dependency in ROS_DEPENDENCIES:
        if dependency.text.startswith("python3-"):
            name = dependency.text.removeprefix("python3-")
            assert dependency.get("version_gte") == LOWEST[renamed.get(name, name)], name


def test_the_portable_environment_pins_every_library():
    listed = yaml.safe_load((CHECKOUT / "environment.yml").read_text())["dependencies"][-1]["pip"]
    brought_along = {"lz4", "zstandard", "pydantic-core", "ruamel.yaml"}  # by mcap, pydantic and rosbags
    brought_along |= {"ctranslate2", "tokenizers"}  # by faster-whisper
    assert LOWEST.keys() - brought_along <= {each.split("==")[0] for each in listed}


def test_every_imported_library_is_declared():
    imported = set()
    for path in (CHECKOUT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    named_when_missing = ("gz", "nav2_msgs")
    provided = {
        "musher",
        "musher_ros",
        *named_when_missing,
        *sys.stdlib_module_names,
        *(each.text for each in ROS_DEPENDENCIES),
    }
    distributions = {
        "bs4": "beautifulsoup4",
        "PIL": "pillow",
        "ruamel": "ruamel.yaml",
        "yaml": "pyyaml",
    }
    used = {distributions.get(name, name.replace("_", "-")) for name in imported - provided}
    assert used == LOWEST.keys() - {"piper-tts", "pyperplan", "lz4"}  # two are run, and mcap imports the last


def install(folder, name, version):
    """Leaves the record by which Python knows an installed library's version."""
    (record := folder / f"{name}-{version}.dist-info").mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    return f"{folder}:{ENVIRONMENT['PYTHONPATH']}"


@pytest.mark.parametrize(
    ("installed", "lowest", "enough"),
    [
        ("1.10.14", "2.7", False),
        ("3.6.2", "3.6.3", False),
        ("3.10.0", "3.6.3", True),
        ("10.2", "10.2.0", True),
        ("4.3.2+dfsg", "4.3.2", True),
        ("2.8.0rc1", "2.7", True),
    ],
)
def test_versions_are_compared_as_numbers(tmp_path, monkeypatch, installed, lowest, enough):
    install(tmp_path, "spade", installed)
    monkeypatch.syspath_prepend(tmp_path)
    requirements = ["# tools", f"spade>={lowest},<99", "no-such-rake>=1"]
    too_old = [] if enough else [f"spade is {installed}; {lowest} or later is needed"]
    assert library_faults(requirements) == [*too_old, "no-such-rake is not installed; 1 or later is needed"]


@pytest.mark.parametrize("program", ["musher", "node"])
def test_an_old_library_is_named_with_its_cure(tmp_path, program):
    script = (CHECKOUT / "scripts" / program).read_text()
    done = finish(python(script, "--version", PYTHONPATH=install(tmp_path, "pydantic", "1.10.14")))
    assert done.returncode == 2
    assert f"pydantic is 1.10.14; {LOWEST['pydantic']} or later is needed" in done.stderr
    assert "pip install -r" in done.stderr
    assert "Traceback" not in done.stderr


def test_an_old_library_does_not_hold_up_a_stop(tmp_path):
    assert musher("stop", "--help", PYTHONPATH=install(tmp_path, "matplotlib", "0.1")).returncode == 0


def test_a_missing_extra_is_named_with_its_install_command(tmp_path):
    done = musher("model", "serve", PYTHONPATH=install(tmp_path, "huggingface_hub", "0.1"))
    assert done.returncode == 2
    assert "`musher model serve` needs Musher's extra 'model-server'" in done.stderr
    assert "pip install '.[model-server]'" in done.stderr
    assert "pip install 'huggingface-hub>=0.26' 'openai>=1.55.3'" in done.stderr
    assert "Traceback" not in done.stderr
