"""Finds the files that ship with Musher: interfaces/, config/ and worlds/."""

from functools import cache
from pathlib import Path


@cache
def share() -> Path:
    """The folder that holds them, in a wheel, a checkout or a colcon installation."""
    package = Path(__file__).resolve().parents[1]
    in_wheel = package / "share"
    in_checkout = package.parents[1]
    in_colcon_install = (prefix / "share" / "musher_ros" for prefix in package.parents)
    for folder in (in_wheel, in_checkout, *in_colcon_install):
        if (folder / "interfaces" / "msg" / "Step.msg").is_file():
            return folder
    raise FileNotFoundError(f"Musher's installation at {package} lacks its interfaces; install it again")
