"""The node that searches for routes. It is a process of its own, so that the layers keep their rate meanwhile."""

from dataclasses import replace

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.control import RouteRequest
from musher.base.messages.world import Site
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.navigation.planning.navigation_mesh import is_large, mesh_for
from musher.navigation.planning.planner import plan_route
from musher.site.rules.site_rules import SiteRules


class SearchNode:
    """Answers the latest route request. The request has the site's zones, and the site's topic gives its map."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._robot = load_robot(settings.robot, documents)
        self._heard: Site | None = None
        self._request: RouteRequest | None = None
        self._site = Site()
        self._rules = SiteRules(self._site, self._robot)

    def step(self, io: StepIO) -> None:
        if heard := io.latest(topics.SITE):
            self._heard = heard
            keepout = self._rules_of(heard).forbidden(io.now)
            if is_large(keepout):  # now, so that the first goal does not wait for it
                mesh_for(self._robot, keepout)
        self._request = request = io.latest(topics.ROUTE_REQUESTS) or self._request
        if request is None or (site := self._whole(request.site)) is None:
            return
        self._request = None
        io.send(topics.ROUTES, plan_route(self._robot, replace(request, site=site), self._rules_of(site)))

    def _whole(self, site: Site) -> Site | None:
        """None while the map has yet to come."""
        if site.walls or site.unknown:
            return site
        if self._heard:
            return replace(site, walls=self._heard.walls, unknown=self._heard.unknown)
        return None if site.map_edge else site

    def _rules_of(self, site: Site) -> SiteRules:
        if site != self._site:
            self._site = site
            self._rules = SiteRules(site, self._robot)
        return self._rules
