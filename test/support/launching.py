"""A shipped launch file as launch_testing wants it, in a ROS domain of its own."""

import atexit
import tempfile
from pathlib import Path

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription, SetEnvironmentVariable
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_testing.actions import ReadyToTest

from musher.base.shipped_files import share
from musher.sim.run_registry import Registration
from support.cli import finish, musher, python, read_until, start
from support.runs import write


def new_folder():
    """It is left behind, for a look at the bag after a failure."""
    return Path(tempfile.mkdtemp(prefix="musher-launch-"))


def free_domain(folder):
    """The variables that keep a process on loopback, in a domain that no other run has."""
    registration = Registration("test", str(folder))
    atexit.register(registration.close)
    return {"ROS_DOMAIN_ID": str(registration.listing.domain), "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


def launch_under_test(name, variables, **arguments):
    source = PythonLaunchDescriptionSource(str(share() / "launch" / name))
    return LaunchDescription(
        [
            *(SetEnvironmentVariable(key, value) for key, value in variables.items()),
            IncludeLaunchDescription(source, launch_arguments=[(key, str(value)) for key, value in arguments.items()]),
            ReadyToTest(),
        ]
    )


class Base:
    """`musher base`, which stands in for a physical robot, and a shell in its domain."""

    NAMESPACE = "a200_0001"

    def __init__(self, scenario):
        self.folder = new_folder()
        self.site, self.out = write(self.folder, scenario), self.folder / "out"
        self._process = start("base", self.site, "--namespace", self.NAMESPACE, cwd=self.folder)
        atexit.register(self.close)
        exported = read_until(self._process.stdout, "export").split()[1:]
        self.variables = dict(each.split("=") for each in exported)

    def launch(self, name, **arguments):
        return launch_under_test(
            name, self.variables, namespace=self.NAMESPACE, site=self.site, out=self.out, **arguments
        )

    def musher(self, *arguments):
        return musher(*arguments, "--namespace", self.NAMESPACE, cwd=self.folder, **self.variables)

    def python(self, program):
        return python(program, "--ros-args", "-r", f"__ns:=/{self.NAMESPACE}", **self.variables)

    def close(self):
        if self._process.returncode is None:
            self._process.terminate()
            finish(self._process)
