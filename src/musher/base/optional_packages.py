"""The optional parts of an installation, and how to tell a user that one is missing."""

import importlib.util
import shlex
import sys

from musher.base.files.documents import InputError
from musher.base.installed_libraries import library_faults

# pyproject.toml's extras. A colcon installation has no copy of that file, and a test keeps the two equal.
EXTRAS = {
    "cluster": ["distributed>=2024.1"],
    "gis": ["pyproj>=3.6.1"],
    "mcp": ["mcp>=2.4.1,<3"],
    "model": ["openai>=1.55.3"],
    "model-server": ["huggingface-hub>=0.26", "openai>=1.55.3"],
    "planner": ["pyperplan>=2.1"],
    "spoken-replies": ["huggingface-hub>=0.26", "piper-tts>=1.3"],
    "voice": [
        "av>=12",
        "ctranslate2>=4",
        "faster-whisper>=1.1",
        "huggingface-hub>=0.26",
        "safetensors>=0.4",
        "tokenizers>=0.15",
    ],
}


def require_navigator(navigator: str) -> None:
    """Raises an InputError if that navigator needs a ROS package that is not installed."""
    if navigator == "nav2" and not importlib.util.find_spec("nav2_msgs"):
        raise InputError("the navigator nav2 needs the ROS package nav2_msgs: install Nav2, and source it")


def require_extra(extra: str, needed_by: str) -> None:
    """Raises an InputError that gives the install command, if a library of the extra is missing or too old."""
    faults = library_faults(EXTRAS[extra])
    if not faults:
        return
    # Musher is on no package index, so a command with its bare name would fetch nothing, or a stranger's package.
    lines = [
        f"{needed_by} needs Musher's extra '{extra}', which {sys.executable} lacks:",
        *(f"  {fault}" for fault in faults),
        f"In a clone of Musher, run: pip install '.[{extra}]'",
        f"Or, from any folder: pip install {shlex.join(EXTRAS[extra])}",
    ]
    raise InputError("\n".join(lines))
