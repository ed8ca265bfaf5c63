"""Saves the robot's pictures as files."""

import itertools
from pathlib import Path
from typing import Any

from musher.base.messages.pictures import Picture


def save_picture(picture: Picture, folder: Path) -> Path:
    """Under the first free number, so that no file is overwritten. Raises OSError."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in itertools.count(picture.number):
        path = folder / f"picture-{number}.jpg"
        try:
            with path.open("xb") as file:
                file.write(picture.jpeg.tobytes())
        except FileExistsError:
            continue
        break
    return path


def described(picture: Picture, file: Path | None = None) -> dict[str, Any]:
    """A picture's entry in a result."""
    pose = {key: round(getattr(picture.pose, key), 3) + 0.0 for key in ("x", "y", "yaw")}
    return {"time": round(picture.time, 2), "pose": pose, "file": str(file) if file else None}
