from dataclasses import replace

from musher.layers.gate import Choice
from musher.layers.gates_file import load_gates
from musher.layers.situations import assess
from musher.messages import topics
from musher.messages.control import Proposal, View
from musher.messages.simulation import Fault
from musher.messages.trace import Decision
from musher.messages.world import no_floats
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.geometry import unpack
from musher.world.robot_file import load_robot

LAYERS = ("reactive", "planning")


class GateNode:
    """Each percept ends one time slice, by choosing among its proposals, and begins the next."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._robot = load_robot(settings.robot, documents)
        self._gates = load_gates(settings.gates, documents)
        self._simulated = bool(settings.sim)
        self._proposals: dict[str, Proposal] = {}
        self._situation = ""
        self._rogue: Fault | None = None
        self._recorded = ("", "", False)

    def step(self, io: Slice) -> None:
        self._proposals.update((proposal.layer, proposal) for proposal in io.all(topics.PROPOSALS))
        for fault in io.all(topics.FAULTS):
            self._rogue = fault if fault.name == "rogue" and self._simulated else self._rogue
        if (percepts := io.latest(topics.PERCEPTS)) is None:
            return
        self._command(io, self._gates.choose(self._situation, self._proposals.values(), io.now))

        lane = self._proposals["planning"].lane if "planning" in self._proposals else no_floats()
        self._situation, gap = assess(self._robot, percepts, unpack(lane, 3))
        blank = replace(percepts, points=no_floats(), movers=())
        for layer in LAYERS:
            censored = self._gates.censor(self._situation, layer) is not None
            # Planning works from the obstacle map, and would only be burdened by the scan's points.
            seen = blank if censored or layer == "planning" else percepts
            io.send(topics.VIEWS[layer], View(censored, seen, self._situation, gap, lane))

    def _command(self, io: Slice, choice: Choice) -> None:
        winner = choice.winner or Proposal(io.now, "")
        if self._rogue and io.now < self._rogue.until:
            winner = Proposal(
                io.now, "simulator", "rogue", self._rogue.linear, self._rogue.angular, "a fault was injected"
            )
        io.send(topics.COMMAND, Proposal(io.now, winner.layer, winner.action, winner.linear, winner.angular))
        # A reason's figures change with every slice, but what it is about does not.
        if (essence := (winner.action, winner.reason[:12], bool(choice.lost and not winner.action))) != self._recorded:
            self._recorded = essence
            rule = f"the {winner.layer} layer's {winner.action} rule" if winner.action else ""
            evidence = [f"situation {self._situation}"] + [
                f"{layer} censored by {censor.name}"
                for layer in LAYERS
                if (censor := self._gates.censor(self._situation, layer))
            ]
            decision = Decision(io.now, "gate", winner.action or "idle", rule, winner.reason, "", evidence, choice.lost)
            io.send(topics.DECISIONS, decision)
