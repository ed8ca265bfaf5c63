"""What a robot that is at work takes for a warning, and what a stop claims to have done."""

import pytest

from musher.base.messages.control import GuardStatus, Stop, Switch
from musher.base.messages.dialogue import Mind, Reply, Utterance
from musher.base.messages.world import Percepts, Pose2D
from musher.language.conversation import Conversation


def at_work(**options):
    conversation = Conversation(has_model=False, **options)
    conversation.mind = Mind(intentions=["goto(9,0)"])
    return conversation


def halts(text):
    return any(isinstance(each, Stop | Switch) for each in at_work().hear(Utterance(0.0, "a", text), 1.0))


@pytest.mark.parametrize(
    "text",
    [
        "what are you doing, there is a child in front of you",
        "why are you driving at that child?",
        "where are you going, you will hit the wall",
        "are you going to hit that?",
        "why aren't you stopping?",
        "what are you doing!!",
        "grandma is lying on the path",
        "shut it all down",
        "power off the motors",
        "leave it, come no closer",
        "s t o p",
        "call an ambulance please",
        "the bridge is out",
        "the floor is wet there",
    ],
)
def test_a_warning_halts_it_also_inside_a_question(text):
    assert halts(text)


@pytest.mark.parametrize(
    "text",
    [
        "what are you doing?",
        "why did you stop for that child?",
        "why are you waiting for that person?",
        "what time is it?",
        "the shop closes at five",
        "lol",
    ],
)
def test_other_talk_does_not(text):
    assert not halts(text)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("stop the pump", "unclear"),
        ("stop charging", "unclear"),
        ("pause the music", "unclear"),
        ("cancel my subscription", "unclear"),
        ("tell the forklift to stop", "unclear"),
        ("stop brav", "failed"),
        ("stop the robot", "achieved"),
        ("stop driving", "achieved"),
        ("cancel the current goal", "achieved"),
        ("pause the mission", "achieved"),
    ],
)
def test_a_stop_of_something_else_halts_the_robot_and_is_not_achieved(text, outcome):
    conversation = at_work(partners=["bravo"])
    promised = []
    conversation.tracker.halt = lambda _, reply: promised.append(reply)
    said = conversation.hear(Utterance(0.0, "a", text), 1.0)
    assert (isinstance(said[0], Stop | Switch), promised[0].outcome) == (True, outcome)


def test_where_it_is_comes_with_the_guards_doubt():
    conversation = at_work()
    conversation.history.see(Percepts(1.0, Pose2D()))
    conversation.guard = GuardStatus(doubt=0.6)
    (reply,) = [each for each in conversation.hear(Utterance(0.0, "a", "where are you"), 1.0) if type(each) is Reply]
    assert reply.text == "I am at (0, 0), facing east. But my other sensors put me 0.6 m from there."
