"""The gate: quick tests take every line and branch of the guard, and of all that it imports of Musher."""

import json
import subprocess
import sys

import grimp

from support.cli import ENVIRONMENT, SOURCE

TESTS = SOURCE.parent / "test"
GATED_PACKAGES = ("musher.safety", "musher.sensing", "musher.site")
# Not their in_simulation folders: a line that only a whole scenario reaches needs a test of its own.
WITNESSES = ("safety/test_*.py", "sensing/test_*.py", "site/test_*.py", "base/test_*.py", "explain/test_*sentences.py")
# These take long under coverage, and reach nothing that the others do not.
SLOW = (
    "test_coverage",
    "test_no_driver_enters_even_if_the_guard_dies_on_the_way",
    "test_no_lie_gets_it_into_a_zone_at_any_speed",
    "test_the_shipped_files_are_clean",
    "test_only_the_free_cells_of_a_turned_map_are_allowed",
    "test_the_zones_cover_exactly_the_black_cells",
    "test_codec",
    "test_halt_order",
    "test_it_drives_onto_unseen_ground_only_as_far_as_its_profile_allows",
    "test_every_cause_is_given_by_some_node",
)


def gated_modules():
    graph = grimp.build_graph("musher", cache_dir=None)
    for public_name in graph.find_modules_directly_imported_by("musher"):  # the guard takes only the version from it
        graph.remove_import(importer="musher", imported=public_name)
    modules = set()
    for package in GATED_PACKAGES:
        modules |= graph.find_descendants(package) | graph.find_upstream_modules(package, as_package=True)
    return modules - {"musher"}


def file_of(module):
    path = SOURCE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def test_every_branch_that_the_guard_rests_on_is_taken(tmp_path):
    gated = {str(file_of(module)) for module in gated_modules()}
    witnesses = sorted(path for pattern in WITNESSES for path in TESTS.glob(pattern))
    coverage = [sys.executable, "-P", "-m", "coverage"]
    tests = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", f"not ({' or '.join(SLOW)})", *witnesses]
    run = [*coverage, "run", "--branch", f"--include={','.join(gated)}", *tests]
    subprocess.run(run, cwd=tmp_path, env=ENVIRONMENT, check=True)
    subprocess.run([*coverage, "json"], cwd=tmp_path, check=True)
    files = json.loads((tmp_path / "coverage.json").read_text())["files"]
    assert set(files) == gated
    missed = {name: each["missing_lines"] + each["missing_branches"] for name, each in files.items()}
    assert {name: lines for name, lines in missed.items() if lines} == {}
