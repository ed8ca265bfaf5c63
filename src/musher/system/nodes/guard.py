from musher.guard.guard import Guard
from musher.messages import topics
from musher.messages.control import Proposal
from musher.messages.standard import twist_stamped
from musher.messages.trace import Decision
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents, InputError
from musher.world.robot_file import load_robot
from musher.world.site_file import load_site


class GuardNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        if not settings.site:
            raise InputError("the guard needs a site: set its parameter 'site' to a site file")
        self._site = load_site(settings.site, documents)
        self._guard = Guard(load_robot(settings.robot, documents), self._site)
        self._command: Proposal | None = None
        self._recorded: tuple[str, str] | None = None

    def step(self, io: Slice) -> None:
        if self._recorded is None:
            self._recorded = "pass", ""
            io.send(topics.SITE, self._site)
            return
        for stop in io.all(topics.STOPS):
            self._guard.stop(stop.time or io.now, stop.source)
        for request in io.all(topics.GOAL_REQUESTS):
            if not request.cancel:
                # A goal dated in the future must not lift stops that have yet to come.
                self._guard.release(min(request.time, io.now + 0.001))
        self._guard.senses.update(io.latest(topics.SCAN), io.latest(topics.ODOM), io.latest(topics.POSE))
        self._command = command = io.latest(topics.COMMAND) or self._command
        verdict = self._guard.judge(io.now + io.silence, command)
        io.send(topics.CMD_VEL, twist_stamped(io.now, verdict.linear, verdict.angular))
        if (verdict.choice, verdict.rule) != self._recorded:
            self._recorded = verdict.choice, verdict.rule
            rule = f"the guard's {verdict.rule} rule" if verdict.rule else ""
            lost = [f"{command.linear:.2f} m/s, {command.angular:.2f} rad/s"] if command and rule else []
            io.send(topics.DECISIONS, Decision(io.now, "guard", verdict.choice, rule, verdict.reason, lost=lost))
