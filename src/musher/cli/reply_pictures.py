"""Puts the pictures of a reply where a person at a terminal can open them."""

from pathlib import Path

from musher.base.messages.pictures import Picture
from musher.explain.scene_words import viewpoint
from musher.recording.picture_files import save_picture


def saved(picture: Picture, folder: Path) -> tuple[Path | None, str]:
    """Its file, and a line that tells of it. The bag has the picture too, so a failure loses nothing."""
    try:
        path = save_picture(picture, folder)
    except OSError as error:
        return None, f"The picture {viewpoint(picture.pose)} could not be saved in {folder}: {error.strerror}"
    return path, f"{path}: {viewpoint(picture.pose)}"
