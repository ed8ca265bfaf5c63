from musher.layers.modeling.layer import ModelingLayer, Outlook
from musher.messages import topics
from musher.messages.trace import Decision
from musher.system.component import Slice
from musher.system.settings import Settings
from musher.world.documents import Documents
from musher.world.robot_file import load_robot


class ModelingNode:
    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._layer = ModelingLayer(load_robot(settings.robot, documents))

    def step(self, io: Slice) -> None:
        self._layer.learn(io.latest(topics.SITE), io.latest(topics.OBSTACLES))
        self._layer.intend(io.latest(topics.MOTION))
        if view := io.latest(topics.VIEWS["modeling"]):
            outlook = self._layer.consider(view)
            io.send(topics.PROPOSALS, outlook.proposal)
            record_revisions(io, "modeling", outlook)


def record_revisions(io: Slice, node: str, outlook: Outlook) -> None:
    for revision in outlook.revisions:
        evidence = [f"mover {revision.after.mover.id} was {revision.error:.1f} m from where it was expected"]
        reason = revision.after.describe()
        io.send(
            topics.DECISIONS,
            Decision(io.now, node, "revise", "the prediction check", reason, "", evidence, [revision.before.intention]),
        )
