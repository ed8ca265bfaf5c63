import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from musher.language.grammar import read
from musher.language.meaning import Asks, Errand, Halt, Memory, Question, UnclearError
from musher.messages.dialogue import Mind
from musher.messages.world import Place, Point2D, Site, Zone
from musher.system.agent.program import read_goal

PLACES = [
    Place(name, x, y)
    for name, x, y in [
        ("dock", 0, 0),
        ("shed", 6, -1),
        ("Café", 1, 2),
        ("no", 3, 3),
        ("bus stop", 4, 5),
        ("bay_2", 7, 7),
    ]
]
MEMORY = Memory(
    Site(places=PLACES, zones=[Zone("pit", [Point2D(8, 8)], 1)]),
    Mind(start=Point2D(-1, -1), waypoints=[Point2D(4, 4), Point2D(5, 5), Point2D(6, 6)]),
)

ERRANDS = {
    "goto(2,2)": ["Go to 2, 2", "go to 2,2.", "GO TO (2, 2)!", "drive to x=2 y=2", "please head to two, two"],
    "goto(3.5,-1)": [
        "head to (3.5, -1)",
        "go to 3.5, \u22121",
        "go to three point five, minus one",
        "go to y=-1, x=3.5",
    ],
    "goto(-0.5,120)": ["go to -.5, 120", "go to minus 0.5 and one hundred and twenty"],
    "goto(6,-1)": ["Drive to the shed", "take it to the Shed, please", "Could you go to the shed?"],
    "goto(0,0)": ["Return to the dock", "go back to dock", "back to the dock"],
    "goto(1,2)": ["go to the café", "go to CAFE"],
    "goto(3,3)": ["go to no"],
    "goto(4,5)": ["go to the bus stop"],
    "goto(7,7)": ["go to bay two", "go to bay_2"],
    "goto(4,4)": ["Go back to the first waypoint", "return to waypoint 1", "go to the 1st waypoint"],
    "goto(5,5)": ["go to the previous waypoint", "go to the second waypoint"],
    "goto(-1,-1)": ["go back to where you started", "return to the start"],
    "goto(3,-0.5)": ["go halfway between the dock and the shed"],
    "move(2,0)": ["forward two metres", "go straight ahead 2m", "move 200 cm forward", "advance 2 meters"],
    "move(-0.5,0)": ["back up 50 cm", "reverse half a metre", "go backwards 0.5 m"],
    "move(0,1)": ["1 m to your left", "move left one metre"],
    "shift(0,3)": ["3 m north", "drive north for three meters"],
    "turn(3.1416)": ["turn around", "turn left 180 degrees"],
    "turn(-1.5708)": ["turn right", "rotate 90° clockwise"],
    "face(0)": ["face east", "turn to face the east"],
    'remember("gate")': ["remember this spot as the gate"],
    "goto(8,8)": ["go to the pit"],
    "look_at(6,-1)": ["face the shed"],
    "move(1.5,0)": ["move forward a metre and a half", "forward 1.5 m then stop"],
    "move(1,0) turn(1.5708) move(1,0)": ["forward 1 m, turn left, forward 1 m"],
    "move(1,0) move(0,-2)": ["move 1 m forward and 2 m right"],
    "goto(6,-1) goto(0,0) goto(6,-1) goto(0,0)": ["patrol the shed and the dock twice"],
    "goto(6,-1) goto(0,0)": [
        "go to the dock via the shed",
        "go to the shed, then the dock",
        "drive to the shed and return to the dock",
    ],
}
QUESTIONS = {
    Asks.WHY_NOT_MOVE: [
        "Why didn't you move?",
        "why didn\u2019t you move",
        "Why did you not move?",
        "why won't you go there?",
    ],
    Asks.WHY: ["Why?", "what happened"],
    Asks.WHY_STOP: ["Why did you stop?", "why aren't you moving?"],
    Asks.WHY_STOP_ON_THE_WAY: ["Why did you stop on the way?"],
    Asks.WHY_DETOUR: ["why not go straight?"],
    Asks.WHERE: ["where are you now?"],
}


@pytest.mark.parametrize(("goals", "text"), [(goals, text) for goals, texts in ERRANDS.items() for text in texts])
def test_commands(goals, text):
    assert read(text, MEMORY) == Errand(goals.split())


@pytest.mark.parametrize(("asks", "text"), [(asks, text) for asks, texts in QUESTIONS.items() for text in texts])
def test_questions(asks, text):
    assert read(text, MEMORY) == Question(asks)


@pytest.mark.parametrize(
    "text",
    ["stop", "STOP!!!", "please stop now", "whoa whoa", "stop going to the shed", "don't move", "pause", "watch out!"],
)
def test_stops(text):
    assert isinstance(read(text, MEMORY), Halt)


@pytest.mark.parametrize(
    "text",
    [
        "", "🙂", "иди к сараю", "don't go to the shed", "never go to 2, 2", "go to the shed if it rains",
        "go to 2", "go to 1, 2, 3", "go to 1,000", "go to 3-2", "forward 1,5 m", "forward 2", "forward -2 m",
        "go to 1e3, 2", "make me a coffee", "go over there", "don't stop", "go to the shed or the dock",
        "what would happen if I sent you to 2, 2?", "did you go to the shed?", "go to the tenth waypoint",
    ],
)  # fmt: skip
def test_what_is_not_fully_understood_moves_nothing(text):
    meaning = None
    with contextlib.suppress(UnclearError):
        meaning = read(text, MEMORY)
    assert meaning is None


def test_an_unknown_place_gets_a_suggestion():
    with pytest.raises(UnclearError, match="Did you mean shed"):
        read("go to the shde", MEMORY)


@given(st.text(max_size=60))
def test_no_text_becomes_code_in_a_goal(name):
    with contextlib.suppress(UnclearError):
        meaning = read(f"remember this spot as {name}", MEMORY)
        for goal in meaning.goals if isinstance(meaning, Errand) else ():
            assert [type(argument) for argument in read_goal(goal).args] == [str]
