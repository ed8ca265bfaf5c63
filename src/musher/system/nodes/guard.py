from dataclasses import replace

from musher.guard.estate import Estate
from musher.guard.guard import Guard, Verdict
from musher.guard.interlocks import ESTOP, Interlocks
from musher.messages import topics
from musher.messages.control import JUST_AFTER, GuardStatus, Proposal, Stop, Switch
from musher.messages.standard import time_of, twist_stamped
from musher.messages.trace import Decision
from musher.messages.world import Site, is_rest
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents, InputError
from musher.world.robot_file import load_robot
from musher.world.site_file import load_site

ZEROS_FOR = 1.0  # after that an idle guard is silent, so that a multiplexer can give the base to someone else


class GuardNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        if not settings.site:
            raise InputError("the guard needs a site: set its parameter 'site' to a site file")
        stored = settings.additions and documents.exists(settings.additions)
        added = load_site(settings.additions, documents) if stored else Site()
        self._estate = Estate(load_site(settings.site, documents), added)
        self._robot = load_robot(settings.robot, documents)
        self._locks = Interlocks(armed=bool(settings.sim), heartbeat=settings.heartbeat)
        self._guard = Guard(self._robot, self._estate.site, self._locks)
        self._alone = bool(settings.input)
        self._command: Proposal | None = None
        self._recorded: tuple[str, str] | None = None
        self._needed_at: float | None = None
        self._moving = False
        self.status = GuardStatus(0.0, self._locks.armed, trouble="no sensor has been heard yet")

    def step(self, io: Slice) -> None:
        if self._recorded is None:
            self._recorded = "pass", ""
            io.send(topics.SITE, self._estate.site)
            io.send(topics.GUARD_STATUS, self.status)
            return
        self._guard.senses.update(
            io.latest(topics.SCAN), io.latest(topics.ODOM), io.latest(topics.POSE), io.latest(topics.ODOM_ORIGIN)
        )
        self._set_interlocks(io)
        self._edit_site(io)
        self._command = self._newest_command(io) or self._command
        verdict = self._guard.judge(io.now + io.silence, self._command)
        if verdict.rule == "sensors" and io.silence > self._robot.lidar.timeout and io.all(topics.SCAN):
            verdict = replace(verdict, reason="the scan's stamps stand still, or are far from my clock")
        self._guard.cross_check.note_command(io.now, verdict.velocity)
        if self._is_needed(io.now + io.silence, verdict):
            io.outputs.insert(0, (topics.CMD_VEL, twist_stamped(io.now, verdict.linear, verdict.angular)))
        self._record(io, verdict)

    def _newest_command(self, io: Slice) -> Proposal | None:
        if not self._alone:
            return io.latest(topics.COMMAND)
        if (asked := io.latest(topics.CMD_VEL_IN)) is None:
            return None
        return Proposal(time_of(asked) or io.now, "input", "", asked.twist.linear.x, asked.twist.angular.z)

    def _set_interlocks(self, io: Slice) -> None:
        locks, was_pressed = self._locks, self._locks.estop
        for stop in io.all(topics.STOPS):
            locks.stop(min(stop.time, io.now + 1) if stop.time > 0 else io.now, stop.source)
        goals = [request for request in io.all(topics.GOAL_REQUESTS) if not request.cancel and request.order != "aside"]
        for request in goals:
            # A goal dated in the future must not lift stops that have yet to come.
            locks.release(min(request.time, io.now + JUST_AFTER))
        pressed = [message.data for message in io.all(topics.ESTOP)]
        for each in pressed or [True] * bool(was_pressed):
            locks.hear_estop(io.now + JUST_AFTER, each)
        # The agent must let go of its goal, also of one that was given just before the release and has come after it.
        if locks.armed and ((any(pressed) and not was_pressed) or (locks.estop and goals)):
            io.send(topics.STOPS, Stop(io.now + JUST_AFTER, ESTOP))
        elif locks.armed and goals and (pressed_at := locks.estop_outstanding):
            io.send(topics.STOPS, Stop(pressed_at, ESTOP))
        if io.all(topics.JOYSTICK):
            locks.hear_joystick(io.now)
        if io.all(topics.HEARTBEAT):
            locks.hear_heartbeat(io.now)
        locks.watch_heartbeat(io.now)
        for switch in io.all(topics.HOLDS):
            _answer(io, "interlocks", switch.id, *self._hold(io, switch))
        for switch in io.all(topics.ARMING):
            _answer(io, "interlocks", switch.id, *self._arm(io, switch))

    def _hold(self, io: Slice, switch: Switch) -> tuple[str, str]:
        time = min(switch.time, io.now + JUST_AFTER) if switch.time > 0 else io.now + JUST_AFTER
        if switch.to == "resume":
            return self._locks.resume(time), "I may move again."
        self._locks.pause(time, f"{switch.source} paused me")
        return "", "I am paused until I am told to resume."

    def _arm(self, io: Slice, switch: Switch) -> tuple[str, str]:
        locks, senses = self._locks, self._guard.senses
        if switch.to != "arm":
            io.send(topics.STOPS, Stop(io.now + JUST_AFTER, switch.source) if locks.armed else None)
            locks.armed = False
            return "", "I am disarmed."
        if locks.estop is None and "estop" in self._robot.topics:
            return f"the e-stop's topic, {self._robot.topics['estop'].name}, has not been heard", ""
        if is_rest(*senses.velocity):
            self._guard.accept_sensors()
        moving = "" if is_rest(*senses.velocity) else "the robot is moving"
        refusal = senses.fault(io.now + io.silence) or moving or locks.resume(io.now + JUST_AFTER)
        locks.armed |= not refusal
        return refusal, "I am armed."

    def _edit_site(self, io: Slice) -> None:
        estate, before, answers = self._estate, self._estate.added, []
        for addition in io.all(topics.ADDITIONS):
            names = ", ".join([zone.name for zone in addition.zones] + [place.name for place in addition.places])
            answers.append((addition.id, estate.add(addition.zones, addition.places), f"I have added {names}."))
        for removal in io.all(topics.REMOVALS):
            answers.append((removal.id, estate.remove(removal.name), f"I have removed {removal.name}."))
        if estate.added is not before:
            self._guard.learn(site := estate.site)
            io.send(topics.ADDED, estate.added)  # first, so that it is on the disk before anyone is told
            io.send(topics.SITE, site)
        for answer in answers:
            _answer(io, "site", *answer)

    def _is_needed(self, now: float, verdict: Verdict) -> bool:
        command = self._command
        driving = command is not None and bool(command.action) and self._locks.holding() is None
        was_moving, self._moving = self._moving, bool(verdict.linear or verdict.angular)
        if self._needed_at is None or driving or was_moving or self._moving:
            self._needed_at = now
        return abs(now - self._needed_at) <= ZEROS_FOR

    def _record(self, io: Slice, verdict: Verdict) -> None:
        guard, locks, command = self._guard, self._locks, self._command
        if (verdict.choice, verdict.rule) != self._recorded:
            self._recorded = verdict.choice, verdict.rule
            rule = f"the guard's {verdict.rule} rule" if verdict.rule else ""
            lost = [f"{command.linear:.2f} m/s, {command.angular:.2f} rad/s"] if command and rule else []
            io.send(topics.DECISIONS, Decision(io.now, "guard", verdict.choice, rule, verdict.reason, lost=lost))
        trouble = verdict.reason if verdict.rule == "sensors" else guard.senses.fault(io.now + io.silence)
        state = locks.armed, bool(locks.estop), locks.paused, guard.inside, trouble or guard.distrust or guard.disagreement
        if GuardStatus(self.status.time, *state) != self.status:
            self.status = GuardStatus(io.now, *state)
            io.send(topics.GUARD_STATUS, self.status)


def _answer(io: Slice, node: str, id_: str, refusal: str, otherwise: str) -> None:
    choice, reason = ("denied", f"I cannot: {refusal}.") if refusal else ("granted", otherwise)
    io.send(topics.DECISIONS, Decision(io.now, node, choice, "the guard", reason, id_))
