"""Areas that are forbidden at all times: the site file's, its keepout mask's, and those added since."""

from collections.abc import Sequence

from musher.base.messages.world import Site, Zone
from musher.site.rules.restriction import Restriction


class ForbiddenAreas(Restriction):
    """Every site has this rule, and its areas have a field of their own in `Site`."""

    def __init__(self, site: Site) -> None:
        self._zones = tuple(site.zones)

    def forbidden(self, time: float) -> Sequence[Zone]:
        """The same areas, whatever the time."""
        return self._zones
