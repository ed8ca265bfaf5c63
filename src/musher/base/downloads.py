"""Where Musher keeps the models that it has prepared, and how it fetches their files."""

import os
from collections.abc import Sequence
from pathlib import Path


def models_folder() -> Path:
    """Under MUSHER_HOME, or else the user's cache."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("MUSHER_HOME") or cache / "musher").absolute() / "models"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def fetched(repository: str, names: Sequence[str]) -> list[Path]:
    """Files of a model on the Hugging Face Hub. Those in the hub's cache need no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = []
    for name in names:  # by name, since a mirror may serve a model's files and not list them
        cached = try_to_load_from_cache(repository, name)
        try:
            paths.append(Path(cached if isinstance(cached, str) else hf_hub_download(repository, name)))
        except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
            raise ConnectionError(f"{repository} could not be fetched: {str(error).strip().splitlines()[0]}") from None
    return paths
