"""Stores the zones and places that were added while the robot ran."""

import yaml

from musher.base.files.storage import store
from musher.base.messages.world import Site
from musher.site.site_file import as_document


def store_additions(path: str, added: Site) -> str:
    """Returns what went wrong, if anything did."""
    text = yaml.safe_dump(as_document(added), sort_keys=False, allow_unicode=True, default_flow_style=None)
    return store(path, f"# Added to the site while the robot ran. Edit it only while it does not.\n{text}")
