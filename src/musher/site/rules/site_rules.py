"""All the rules of one site, asked as one."""

from dataclasses import replace

from musher.base.files.documents import InputError
from musher.base.messages.world import Site, Zone
from musher.site.keepout import Keepout
from musher.site.rules.forbidden_areas import ForbiddenAreas
from musher.site.rules.restriction import Approach, KeyedRestriction, Restriction, SpeedLimit

# To give site files a new key, list its class here.
KEYED: tuple[type[KeyedRestriction], ...] = ()


class SiteRules:
    """The strictest answer holds, so no rule can loosen another."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._rules: list[Restriction] = [ForbiddenAreas(site), *keyed_rules(site)]
        # What ForbiddenAreas alone gives is built now, so that the first step seldom has to wait.
        self._keepout = Keepout(site)
        self._answers: list[tuple[Zone, ...]] = [tuple(site.zones)] + [()] * (len(self._rules) - 1)

    def forbidden(self, time: float) -> Keepout:
        """The ground that is ruled out then, with the walls and bounds. It stays the same object until that changes."""
        answers = [tuple(rule.forbidden(time)) for rule in self._rules]
        if answers != self._answers:
            self._answers = answers
            zones = [zone for answer in answers for zone in answer]
            self._keepout = Keepout(replace(self._site, zones=zones))
        return self._keepout

    def speed_limits(self, approach: Approach, time: float) -> list[SpeedLimit]:
        """Every limit that holds there and then."""
        limits = [rule.speed_limit(approach, time) for rule in self._rules]
        return [limit for limit in limits if limit]


def keyed_rules(site: Site) -> list[KeyedRestriction]:
    """The rules in `site.rules`. One that is unknown could not be kept to, and is an error."""
    kinds = {kind.key: kind for kind in KEYED}
    rules = []
    for key in dict.fromkeys(entry.key for entry in site.rules):
        if key not in kinds:
            raise InputError(f"the site has the rule '{key}', which this version of Musher does not know")
        rules.append(kinds[key]([entry for entry in site.rules if entry.key == key]))
    return rules
