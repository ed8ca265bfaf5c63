"""The modeling layer's node."""

from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.causes import Cause
from musher.base.messages.decisions import Choice, Decision, Rule
from musher.base.messages.reasons import because
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.explain.sentences import worded
from musher.navigation.modeling.layer import ModelingLayer, Outlook


class ModelingNode:
    """Answers each view with a proposal."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._layer = ModelingLayer(load_robot(settings.robot, documents))

    def step(self, io: StepIO) -> None:
        self._layer.learn(io.latest(topics.SITE), io.latest(topics.OBSTACLES))
        self._layer.intend(io.latest(topics.MOTION))
        if view := io.latest(topics.VIEWS["modeling"]):
            outlook = self._layer.consider(view)
            io.send(topics.PROPOSALS, outlook.proposal)
            record_revisions(io, "modeling", outlook)


def record_revisions(io: StepIO, node: str, outlook: Outlook) -> None:
    """Records each mover that did not do what was predicted."""
    for revision, reason in outlook.revisions:
        decision = Decision(
            io.now,
            node,
            Choice.REVISE,
            Rule.PREDICTION_CHECK,
            [reason],
            evidence=[because(Cause.MOVER_MISPREDICTED, id=revision.after.mover.id, metres=revision.error)],
            lost=[because(Cause.OPTION, option=revision.before.intention)],
        )
        io.send(topics.DECISIONS, worded(decision))
