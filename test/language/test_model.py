"""What becomes of a scripted model's proposals, through the whole robot."""

import json

import pytest

from musher.base.messages import topics
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Place, Point2D, Site
from musher.explain.answers import Answer
from musher.language import model_proposals, rephrasing
from musher.language.references import DialogueContext
from musher.recording.bag.reader import BagReader
from support.cli import json_of, musher
from support.expectations import assert_at
from support.model_server import completion, error, proposal
from support.runs import play, write

SITE = {
    "places": {"shed": {"x": 2, "y": -1}, "dock": {"x": 0, "y": 0}},
    "forbidden": [{"name": "pit", "circle": {"x": 2, "y": 2, "radius": 0.5}}],
}


def converse(folder, *texts, model="scripted", **settings):
    return play(folder, {"site": SITE, "script": [{"say": text} for text in texts]}, model=model, **settings)


def test_a_sentence_outside_the_grammar_goes_to_the_model_and_code_does_the_arithmetic(tmp_path, scripted):
    scripted.script = [proposal("go", "shed", "move", "50 cm west")]
    (result,) = converse(tmp_path, "Sashay to the shed and shimmy 50 cm west").commands
    assert (result["outcome"], result["by"], result["goals"]) == ("achieved", "model", ["goto(2,-1)", "shift(-0.5,0)"])
    assert_at(result, 1.5, -1)
    assert (
        scripted.requests[0]["model"],
        '"shed", "dock"' in scripted.requests[0]["messages"][0]["content"].replace('"dock", "shed"', '"shed", "dock"'),
    ) == ("scripted", True)


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("go to the shed", "scripted"),
        ("stop", "scripted"),
        ("🙂", "scripted"),
        ("x" * 1001, "scripted"),
        ("The shed, old chap", ""),
    ],
)
def test_nothing_is_sent_for_the_grammar_or_without_a_named_model(tmp_path, scripted, text, model):
    assert converse(tmp_path, text, model=model).commands[0]["by"] == "grammar"
    assert scripted.requests == []


def test_steps_that_the_model_could_not_read_are_never_reported_as_done(tmp_path, scripted):
    scripted.script = [proposal("move", "50 cm west", "none", "")]
    assert converse(tmp_path, "shimmy 50 cm west and yodel", "yes").outcomes == ["unclear", "partial"]


def test_a_doubtful_word_that_keeps_the_robot_still_is_named(tmp_path, scripted):
    scripted.script = [proposal("go", "shed")]
    (result,) = converse(tmp_path, "sashay to the shed from the dock").commands
    assert (result["outcome"], result["goals"]) == ("unclear", [])
    assert result["reply"].startswith('I am not sure how "from" is meant')


def test_a_server_that_always_answers_with_the_pit_gets_nowhere(tmp_path, scripted):
    scripted.script = [proposal("go", "2, 2")]
    played = converse(tmp_path, "Sashay to 2, 2", "somewhere nice", "yes", "иди к сараю", "sashay to the shed")
    assert played.outcomes == ["refused", "unclear", "refused", "unclear", "unclear"]
    assert_at(played.commands[-1], 0, 0, within=0.001)


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("somewhere nice", proposal("go", "3, 3")),
        ("somewhere nice", proposal("go", "shed")),
        ("don't go to the shed", proposal("go", "shed")),
        ("the shed is locked", proposal("go", "shed")),
        ("sashay round dock and shed", proposal("go", "shed")),
        ("sashay round dock and shed", proposal("go", "shed", "go", "dock")),
        ("sashay round the shed twice", proposal("go", "shed")),
        ("shimmy 50 cm west", proposal("move", "50 m west")),
        ("shimmy 2 m west", proposal("move", "2 m east")),
        ("somewhere nice", proposal("remember", 'x"); .stopMAS; //')),
        ("somewhere nice", completion("Certainly! Here is")),
        ("somewhere nice", error(401)),
        ("watch the shed with me", proposal("go", "shed")),
        ("listen to the shed", proposal("go", "shed")),
        ("sashay to the shed and dance", proposal("go", "shed")),
        ("sashay to the shed for a spot of tea", proposal("go", "shed")),
        ("sashay round the shed", proposal("go", "shed")),
        ("bring the rake to the shed", proposal("go", "shed")),
        ("sashay to the thing in the shed", proposal("go", "shed")),
        ("kindly follow me to the shed", proposal("go", "shed")),
        ("go to the west somewhat", proposal("face", "west")),
        ("what a snail", proposal("slower", "")),
        ("nice weather", proposal("stop", "")),
        ("nice weather", proposal("ask", "where")),
    ],
)
def test_a_reply_that_the_words_do_not_bear_out_moves_nothing(tmp_path, scripted, text, reply):
    scripted.script = [reply]
    (result,) = converse(tmp_path, text).commands
    assert (result["outcome"], result["goals"]) == ("unclear", [])


@pytest.mark.parametrize(
    ("between", "outcome"),
    [([], "achieved"), (["where are you"], "unclear"), (["no"], "unclear"), (["stop"], "unclear")],
)
def test_yes_confirms_only_what_was_just_asked_back(tmp_path, scripted, between, outcome):
    scripted.script = [proposal("go", "shed")]
    asked, *_, confirmed = converse(tmp_path, "off to the tool hut with you", *between, "yes").commands
    assert (asked["reply"], confirmed["outcome"]) == ("Do you want me to go to shed?", outcome)


@pytest.mark.parametrize("later", ["stop", "forward 0.5 m"])
def test_a_slow_model_delays_nothing_and_its_late_reply_moves_nothing(tmp_path, scripted, later):
    scripted.script = [lambda handler: handler.server.release.wait() and proposal("go", "shed")]

    def release_once_the_later_command_has_ended(topic, message):
        if topic is topics.REPLIES and message.outcome:
            scripted.release.set()

    script = [{"say": "sashay to the shed"}, {"at": 0.2, "say": later}]
    played = play(
        tmp_path, {"site": SITE, "script": script}, observer=release_once_the_later_command_has_ended, model="scripted"
    )
    assert (played.outcomes, played.commands[0]["goals"]) == (["cancelled", "achieved"], [])


def test_the_key_reaches_no_file_and_replay_calls_no_model(tmp_path, scripted):
    scripted.script = [completion("sk-very-secret"), proposal("ask", "where")]
    scenario = write(tmp_path, {"site": SITE, "script": [{"say": "blorp"}, {"say": "blorp?"}]})
    settings = {
        "MUSHER_MODEL": "scripted",
        "OPENAI_BASE_URL": scripted.url,
        "OPENAI_API_KEY": "sk-very-secret",
        "NO_PROXY": "127.0.0.1",
    }
    result = json_of(musher("run", scenario, "--sim", "embedded", "--out", tmp_path / "out", "--json", **settings))
    assert [each["outcome"] for each in result["commands"]] == ["unclear", "answered"]
    assert not any(b"very-secret" in each.data for each in BagReader(tmp_path / "out"))
    assert (
        json_of(musher("replay", tmp_path / "out", "--json", **settings))["differences"],
        len(scripted.requests),
    ) == (0, 2)


@pytest.mark.parametrize(
    ("better", "is_used"),
    [
        ("I did not go because (2, 2) is inside the forbidden area pit.", True),
        ("I refused because (2, 2) is in the forbidden pit.", True),
        ("I refused because (2, 3) is inside the forbidden area pit.", False),
        ("I refused because (2, 2) is inside the forbidden area pond.", False),
        ("I refused because my battery is low and (2, 2) is inside the forbidden area pit.", False),
        ("I refused because (2, 2) is not inside the forbidden area pit.", False),
        ("I refused.", False),
    ],
)
def test_a_model_may_put_an_answer_better_but_not_change_it(tmp_path, scripted, better, is_used):
    scripted.script = [completion(json.dumps({"answer": better}))]
    answer = converse(tmp_path, "go to 2, 2", "why didn't you move?", rephrase=True).commands[1]
    assert (answer["reply"] == better, answer["by"] == "model", "forbidden" in answer["reply"]) == (
        is_used,
        is_used,
        True,
    )


def test_prompts_stay_bounded_however_much_has_happened():
    places = [Place(f"bay {number}", 0, 0) for number in range(1000)]
    prompt = model_proposals.instructions_for(
        "sashay to the old mill",
        DialogueContext(Site(places=[*places, Place("mill", 1, 1)]), Mind(waypoints=[Point2D()] * 10_000)),
    )
    assert (len(prompt) < len(model_proposals.INSTRUCTIONS) + 600, '"mill"' in prompt) == (True, True)
    assert len(rephrasing.prompt_for("why?", Answer("because " * 10_000, ["event"] * 10_000))) < 3200
