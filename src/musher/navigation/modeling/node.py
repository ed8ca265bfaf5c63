from musher.base.component import StepIO
from musher.base.files.documents import Documents
from musher.base.messages import topics
from musher.base.messages.trace import Decision
from musher.base.robot_profile_file import load_robot
from musher.base.settings import Settings
from musher.navigation.modeling.layer import ModelingLayer, Outlook


class ModelingNode:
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
    for revision in outlook.revisions:
        evidence = [f"mover {revision.after.mover.id} was {revision.error:.1f} m from where it was expected"]
        reason = revision.after.describe()
        io.send(
            topics.DECISIONS,
            Decision(io.now, node, "revise", "the prediction check", reason, "", evidence, [revision.before.intention]),
        )
