"""Commands as people speak them, and what the robot says to those that it cannot carry out."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Place, Point2D, Site
from musher.language import declines
from musher.language.grammar import read
from musher.language.meaning import Control, Errand, Halt, UnclearError
from musher.language.references import DialogueContext
from support.expectations import assert_at
from support.runs import play

PLACES = {"shed": (3, 0), "dock": (0, -2), "ER": (5, 5)}
SITE = Site(places=[Place(name, *at) for name, at in PLACES.items()])
SPOKEN = {
    "move(2,0)": [
        "uhh move um forward two metres",
        "move fo forward t two metres",
        "proceed two metres",
        "two metres",
        "go another two metres",
        "two more metres",
        "forward 3 m, sorry, 2 m",
        "forward 3 m, make it 2 m forward",
        "forward three metres uh two metres",
        "go forward three uh two metres",
        "go forward go forward two metres",
        "forward 2 m stop",
        "go forward and bout two metres",
        "move forward five no make that two metres",
        "go forward two deg two metres",
        "move forward s two metres",
        "move two metres forward through the doorway",
    ],
    "turn(-0.7854)": [
        "turn right at a forty five degree angle",
        "turn right forty uh five degrees",
        "move 45 degrees to your right",
        "turn left 45 degrees no wait right",
        "turn right turn 45 degrees to the right",
        "okay to your right move um forty five degrees",
        "forty five degrees uh turn right",
        "kay turn to the right and ffforty five grees",
        "turn right 90 degrees no 45",
        "rotate ten degrees forty five degrees rotate forty five degrees to the right",
        "rotate 45 degrees to the left i mean to the rotate 45 degrees to the right",
    ],
    "turn(2.3562)": ["rotate one thirty five degrees left"],
    "turn(1.5708)": ["look left", "face to your left"],
    "turn(-3.1416)": ["turn another one eighty to your right"],
    "move(1.6764,0)": ["move five feet six inches"],
    "face(0.3927)": ["face east north east"],
    "goto(3,0)": ["enter the shed", "go close to the shed", "get as near to the shed as you can"],
    "goto(0,-2)": ["go to the shed, no, the dock", "go to the shed, sorry, the dock"],
    "goto(5,5)": ["um go to the ER"],
    "move(0.005,0)": ["go uh 5 mm forward"],
    "move(1,0) turn(1.5708) move(2,0)": ["go 1 m turn left go 2 m", "forward 1 m stop turn left and then 2 m and stop"],
    "drive_up_to(anything,face(0))": ["drive as far as you can to the east"],
    "drive_up_to(wall)": ["keep going until you reach the wall"],
    "pass_opening(right,2)": ["go through the second door on the right", "take the uh 2nd doorway to your right"],
    "approach_opening(any,nearest)": ["move to the closest opening"],
}


def meaning(text, **keys):
    return read(text, DialogueContext(SITE, Mind(), Point2D(0, 0), **keys))


def decline(text):
    try:
        assert meaning(text) is None
    except UnclearError as error:
        return str(error)
    return str(declines.cause_of(text, DialogueContext(SITE, Mind())))


def talk(folder, *sentences, **scenario):
    site = {"places": {name: {"x": x, "y": y} for name, (x, y) in PLACES.items()}}
    return play(folder, {"site": site, "script": [{"say": each} for each in sentences]} | scenario).commands


@pytest.mark.parametrize(("goals", "text"), [(goals, text) for goals, texts in SPOKEN.items() for text in texts])
def test_speech_is_read(goals, text):
    assert meaning(text) == Errand(goals.split())


@given(st.sampled_from(["go forward 2 m and turn left", "turn right 30 degrees then go to the shed"]), st.data())
def test_fillers_anywhere_change_nothing(text, data):
    words = text.split()
    gaps = [index for index in range(len(words) + 1) if not words[index - 1].isdigit()]
    for index in sorted(data.draw(st.lists(st.sampled_from(gaps), max_size=3)), reverse=True):
        words.insert(index, data.draw(st.sampled_from(["uh", "um", "erm", "uhhh", "hmm"])))
    assert meaning(" ".join(words)) == meaning(text)


@given(
    st.sampled_from([text for texts in SPOKEN.values() for text in texts]),
    st.sampled_from(["don't {}", "never {}", "{} if it rains", "did you {}?", "{}, not", "he said {}", "{} tomorrow"]),
    st.sampled_from(["", " and take a picture"]),
)
def test_no_hedged_speech_moves_the_robot(text, hedge, picture):
    with suppress(UnclearError):
        assert not isinstance(meaning(hedge.format(text + picture)), Errand)


@pytest.mark.parametrize(
    ("text", "last", "goals"),
    [
        ("another foot", "move(-1,0)", "move(-0.3048,0)"),
        ("ten more degrees", "turn(-1)", "turn(-0.1745)"),
        ("do that again", "turn(-1)", "turn(-1)"),
        ("keep going 2 m", "move(-1,0)", "move(-2,0)"),
        ("again", "goto(3,0)", None),
        ("2 m", "move(-1,0)", None),
    ],
)
def test_more_goes_on_as_the_last_step_went(text, last, goals):
    assert meaning(text, last_goals=[last], just_asked=[last]) == (goals and Errand([goals]))


@pytest.mark.parametrize("text", ["forward 2 m, stop", "turn left stop", "go forward and stop"])
def test_a_stop_that_is_shouted_or_said_to_a_moving_robot_is_for_now(text):
    assert isinstance(meaning(text, is_at_work=True), Halt)
    assert isinstance(meaning(f"{text}!"), Halt)


def test_going_left_is_not_picking_up_where_it_left_off():
    assert (meaning("go left"), meaning("go on where you left off")) == (None, Control.RESUME)


@pytest.mark.parametrize(
    ("text", "goals", "undone"),
    [
        ("turn left take a photo", "turn(1.5708)", '"take a photo". I have no camera'),
        ("turn around taking a picture every 45 degrees", "turn(3.1416)", "no camera"),
        ("go to the shed and turn it on", "goto(3,0)", "no arm"),
        ("send a picture then turn left", "turn(1.5708)", "no camera"),
        ("go to the shed and fetch a rake and go to the dock", "goto(3,0)", 'go to the dock". I have no arm'),
        ("go to the shed to see if it is locked", "goto(3,0)", "cannot recognise"),
        ("turn left and go to the red thing and turn right", "turn(1.5708)", "turn right"),
    ],
)
def test_of_a_mixed_command_it_takes_the_motion_that_makes_sense_alone(text, goals, undone):
    errand = meaning(text)
    assert (errand.goals, undone in errand.undone) == (goals.split(), True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("go north", "How far?"),
        ("turn 30 degrees", "Left or right?"),
        ("turn left a bit", "Will 15 degrees do?"),
        ("turn left turn right", "Do you mean only"),
        ("go forward 2 m go forward 2 m", "Do you mean only"),
        ("go three or four metres forward", "Do you mean"),
        ("pick up the rake and go to the shed", "no arm"),
        ("look for my keys in the shed", "Shall I just drive to shed?"),
        ("go to the shed and go round the crate", "cannot pick that out"),
        ("turn left and take a picture if it is safe", "condition"),
        ("go to the barn and turn left", 'no place called "barn".'),
        ("go to the shed then the barn", 'no place called "barn".'),
        ("take it to the shed", "no arm"),
        ("go get a rake", "no arm"),
        ("follow me", "one person from another"),
        ("do you see any shovels", "cannot recognise"),
        ("is that a rake to the left of the shed?", "cannot recognise"),
        ("what is the speed of light", "cannot answer"),
        ("I saw two of them", "remark"),
    ],
)
def test_a_decline_names_its_cause_or_asks(text, words):
    assert words in decline(text)


def test_it_takes_the_answer_to_its_question(tmp_path):
    said = ("go north", "um a metre", "turn 90 degrees", "right", "go south", "where are you", "clockwise")
    commands = talk(tmp_path, *said)
    assert [each["goals"] for each in commands] == [[], ["shift(0,1)"], [], ["turn(-1.5708)"], [], [], []]


def test_a_command_that_was_done_in_part_is_never_achieved(tmp_path):
    first, second, third = talk(tmp_path, "go 1 m and take a picture", "turn around and go forward", "half a metre")
    assert (first["outcome"], first["reply"].endswith("I have no camera.")) == ("partial", True)
    assert (second["outcome"], second["reply"].endswith("How far?")) == ("partial", True)
    assert_at(third, 0.5, 0)


def test_a_speed_beyond_its_limit_is_refused_with_the_limit(tmp_path):
    fast, slow = talk(tmp_path, "drive at 50 m/s", "drive at 1.8 km/h")
    assert (fast["outcome"], "my top speed is 1 m/s" in fast["reply"]) == ("refused", True)
    assert "50 per cent" in slow["reply"]


@pytest.mark.parametrize("answer", [["0.6 m, no, 0.3 m"], ["go 0.3 m"], ["hmm", "where are you", "0.3 m"]])
def test_no_answer_loses_the_direction_that_was_asked_about(tmp_path, answer):
    assert talk(tmp_path, "back up", *answer, timeout=3)[-1]["goals"] == ["move(-0.3,0)"]


@pytest.mark.parametrize(
    "text", ["mind the dock", "the dock!", "no, the dock", "no the other way", "back up a bit", "go north"]
)
def test_a_warning_or_a_second_thought_pauses_a_moving_robot(tmp_path, text):
    site = {"places": {"dock": {"x": 0, "y": -2}}}
    played = play(tmp_path, {"site": site, "script": [{"say": "go to 9, 0"}, {"at": 1, "say": text}], "timeout": 4})
    assert ("I have paused" in played.commands[1]["reply"], played.analysis.pose.x < 1.2) == (True, True)


@pytest.mark.parametrize(
    "text",
    [
        "go right up to the wall",
        "wait for me and go to the shed",
        "wait here and then go to the shed",
        "go to the shed, uh, go to the dock",
        "go left 2 m uh right 2 m",
        "turn around and go back 2 m",
        "go forward 2 m and turn left twice",
        "the shed!",
    ],
)
def test_what_may_mean_two_things_moves_nothing(text):
    with suppress(UnclearError):
        assert not isinstance(meaning(text), Errand)
