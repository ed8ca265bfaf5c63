"""The live console in real Chromium."""

import math
import re
import signal
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from musher.base.messages import standard, topics
from musher.base.messages.dialogue import Mind, Utterance
from musher.base.messages.world import Percepts, Point2D, Pose2D, Site
from musher.client.in_process_link import InProcessLink
from musher.client.operator import OperatorClient
from musher.console.access import prepare
from musher.console.console_state import ConsoleState
from musher.console.server import ConsoleServer
from musher.console.shown_robot import ShownRobot
from support import foreign
from support.browser import SITE, TRICK, card, click_on_the_map, expect, press, say, wait_until_east_of
from support.cli import finish, json_of, needs_gazebo, wait_for
from support.runs import husky_with_a_camera, write
from support.speech import needs_voice, spoken


def test_stop_halts_a_whole_fleet_and_its_scripts_and_words_on_a_stalled_line_are_never_run(tmp_path, page, serve):
    trips = [{"say": "go to 20, 0"}, {"say": "go to 0, 0"}]
    robots = [
        {"name": "alpha", "start": {}, "script": trips},
        {"name": "bravo", "start": {"y": -4}, "script": [{"say": "go to 20, -4"}]},
    ]
    run = serve(
        "run",
        write(tmp_path, {"site": SITE, "robots": robots}),
        "--sim",
        "embedded",
        "--stay",
        "--out",
        tmp_path,
        "--json",
    )
    wait_until_east_of(page, 1, "alpha")
    wait_until_east_of(page, 1, "bravo")
    expect(page.locator(".said").first).to_have_text("the script: go to 20, 0")
    page.keyboard.press("Escape")
    expect(page.locator(".reply").last).to_contain_text("I have stopped")
    for name in ("alpha", "bravo"):
        expect(card(page, name)).to_contain_text(re.compile("stopped.*the console.*safe to approach"))
    card(page, "bravo").click()
    expect(page.locator("#whose")).to_contain_text("bravo")
    say(page, "where are you")
    expect(page.locator(".reply").last).to_contain_text("-4")
    run.send_signal(signal.SIGSTOP)
    expect(page.locator("#link")).to_contain_text("NO CONNECTION")
    say(page, "go to 9, 3")
    expect(page.locator("#notice")).to_contain_text("NOT sent")
    page.keyboard.press("Escape")
    expect(page.get_by_text("STOP NOT CONFIRMED")).to_be_visible()
    run.send_signal(signal.SIGCONT)
    expect(page.get_by_text("STOP NOT CONFIRMED")).to_be_hidden()
    expect(page.locator(".reply").last).to_contain_text("I have stopped")
    run.send_signal(signal.SIGINT)
    commands = [
        (each["robot"], each["text"], each["goals"], each["outcome"]) for each in json_of(finish(run))["commands"]
    ]
    assert commands == [
        ("alpha", "go to 20, 0", ["goto(20,0)"], "cancelled"),
        ("alpha", "go to 0, 0", [], "failed"),  # it was never said
        ("alpha", "stop", [], "achieved"),
        ("bravo", "go to 20, -4", ["goto(20,-4)"], "cancelled"),
        ("bravo", "where are you", [], "answered"),
        ("bravo", "stop", [], "achieved"),
    ]


@pytest.mark.parametrize(
    "sim", ["embedded", pytest.param("gazebo", marks=[pytest.mark.gazebo, pytest.mark.long, needs_gazebo])]
)
def test_an_operator_commands_sees_a_refusal_and_stops_the_robot(tmp_path, page, serve, sim):
    run = serve("run", write(tmp_path, {"site": SITE}), "--sim", sim, "--stay", "--out", tmp_path)
    expect(page.locator("#link")).to_contain_text("Live")
    say(page, "go to 2, 2")
    expect(page.locator(".reply")).to_contain_text("(2, 2) is inside the forbidden area pit.")
    expect(page.locator(".reply")).to_contain_text("by grammar")
    page.locator(".reply summary").click()
    expect(page.get_by_text("@refuse_forbidden at navigator.asl")).to_be_visible()
    say(page, TRICK + " blorp")
    say(page, "go to 28, 0")
    wait_until_east_of(page, 1)
    expect(page.locator("#stacks")).to_contain_text("drive(X, Y, Manner)")
    expect(page.locator("#desires")).to_contain_text("reach(point(28,0),any): intended")
    page.get_by_role("button", name="STOP").click()
    expect(page.locator("#talk")).to_contain_text("I have stopped.")
    expect(page.locator("#clock")).to_contain_text("0.00 m/s")
    assert (page.locator("img").count(), page.locator("#map").get_by_text(TRICK).count()) == (0, 1)

    expect(card(page)).to_contain_text(re.compile("stopped.*the console.*safe to approach"))

    click_on_the_map(page, 20, 0)
    for key in ("ArrowUp", "Enter", "Enter", "Enter"):  # the last falls on Cancel
        page.keyboard.press(key)
    say(page, "what are you doing")
    expect(page.locator(".reply").last).to_contain_text(re.compile("answered.*the console"))
    assert page.locator(".said", has_text="goto").count() == 0
    click_on_the_map(page, 20, 1)
    press(page, "Send the robot to 20, 1")
    press(page, "Restart")
    expect(card(page)).to_contain_text(re.compile("driving.*keep clear"))
    expect(page.locator(".said").last).to_have_text("goto(20,1)")

    run.send_signal(signal.SIGINT)
    expect(page.locator("#link")).to_contain_text("NO CONNECTION")
    assert finish(run).returncode == 0


@pytest.mark.gazebo
@pytest.mark.long
@needs_gazebo
def test_the_console_s_node_shows_and_commands_a_fleet_in_gazebo_and_its_bag_opens(tmp_path, page, serve):
    robots = [{"name": "alpha", "start": {}}, {"name": "bravo", "start": {"y": -4}}]
    scenario = write(tmp_path, {"site": SITE, "robots": robots})
    run = serve("run", scenario, "--sim", "gazebo", "--stay", "--out", tmp_path)
    expect(card(page, "bravo")).to_contain_text("idle")
    card(page, "bravo").click()
    expect(page.locator("#whose")).to_contain_text("bravo")
    say(page, "go to 20, -4")
    wait_until_east_of(page, 1, "bravo")
    page.keyboard.press("Escape")
    for name in ("alpha", "bravo"):
        expect(card(page, name)).to_contain_text(re.compile("stopped.*safe to approach"))
    run.send_signal(signal.SIGINT)
    finish(run)

    serve("console", tmp_path)
    page.locator("#incidents button", has_text="bravo").filter(has_text="the console").first.click()
    wait_until_east_of(page, 1, "bravo")
    expect(page.locator("#talk")).to_contain_text("go to 20, -4")


def test_from_a_phone_a_mission_is_resumed_on_purpose_and_the_page_finds_the_next_run(tmp_path, page, serve):
    page.set_viewport_size({"width": 390, "height": 700})
    run = serve("run", "patrol", "--sim", "embedded", "--stay", "--out", tmp_path / "first")
    expect(card(page)).to_contain_text("driving")
    for control in ("#stop", "#words", ".card"):
        expect(page.locator(control)).to_be_in_viewport(ratio=1)
    assert page.locator("#words").bounding_box()["width"] > 250
    press(page, "Pause")
    expect(card(page)).to_contain_text("paused")
    page.locator("#stop").click()
    expect(card(page)).to_contain_text("stopped")
    say(page, "wait 600 seconds then go to 1, 1")
    expect(page.locator(".reply").last).to_contain_text("under way")
    expect(card(page)).to_contain_text("May start")
    page.locator("#stop").click()
    expect(card(page)).to_contain_text("safe to approach")
    press(page, "Resume")
    press(page, "Go on")
    expect(card(page)).to_contain_text("driving")

    page.get_by_label("Moment").fill("0.5")
    expect(page.locator("#explanation")).to_contain_text("At 0.5 s")
    press(page, "Back to now")
    expect(page.locator("#explanation")).to_contain_text("Click a moment")
    page.get_by_label("Moment").fill("0.5")
    run.send_signal(signal.SIGINT)
    finish(run)
    expect(card(page)).to_contain_text("Unknown: keep clear")
    page.locator("#stop").click()  # which is lost, and so stops the next run
    scenario = write(tmp_path, {"site": SITE})
    serve("run", scenario, "--sim", "embedded", "--stay", "--out", tmp_path / "next", port=urlsplit(page.url).port)
    expect(card(page)).to_contain_text("stopped")
    expect(page.locator("#explanation")).to_contain_text("Click a moment")
    assert page.locator(".said").count() == 0


def test_a_plan_is_approved_on_the_page(tmp_path, page, serve):
    pytest.importorskip("pyperplan")
    serve("run", "learn", "--sim", "embedded", "--learning", "on, approval(true)", "--stay", "--out", tmp_path)
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#plans")).to_contain_text("probation")


def test_an_mcp_client_that_waits_is_shown_with_its_goal_and_approved_by_name(page):
    state, link = ConsoleState(live=True), InProcessLink("the console")
    state.see(topics.PERCEPTS, Percepts(1.0, Pose2D()))
    state.see(topics.UTTERANCES, Utterance(1.0, "trip", TRICK, program="mcp:editor"))
    state.see(topics.MIND, Mind(unapproved=["mcp:editor"]))
    address, url = prepare("0")
    with closing(ConsoleServer(address, {"": ShownRobot(state, OperatorClient(link))})):
        page.goto(url)
        expect(page.locator("#clients")).to_contain_text(f"mcp:editor{TRICK}")
        expect(page.locator(".said")).to_contain_text("mcp:editor: ")
        page.get_by_role("button", name="Approve").click()
        [(_, ruling)] = wait_for(link.take_messages, "the ruling")
    assert (ruling.text, ruling.program) == ('rule_on_client(approve,"mcp:editor")', "")


def test_two_clicks_set_the_first_pose_on_a_large_map_and_send_the_robot_nowhere(page):
    state, link = ConsoleState(live=True), InProcessLink("the console")
    state.see(topics.SITE, Site(bounds=[Point2D(0, 0), Point2D(80, 40)]))
    state.see(topics.SCAN, foreign.lidar(1.0, 0))
    state.see(topics.ODOM, foreign.odom(1.0, 0))
    address, url = prepare("0")
    with closing(ConsoleServer(address, {"": ShownRobot(state, OperatorClient(link))})):
        page.goto(url)
        expect(card(page)).to_contain_text(re.compile("no pose|no data"))
        press(page, "Set pose")
        click_on_the_map(page, 60, 10)
        click_on_the_map(page, 60, 30)
        [(topic, message)] = wait_for(link.take_messages, "the pose")
    pose = standard.pose_of(message)
    assert (topic, link.take_messages()) == (topics.INITIAL_POSE, [])
    assert (pose.x, pose.y, pose.yaw) == pytest.approx((60, 10, math.pi / 2), abs=0.2)


@pytest.mark.long
@needs_voice
def test_push_to_talk_takes_a_picture_and_the_reply_is_spoken(tmp_path, page, serve):
    scenario = write(tmp_path, {"site": SITE, "robot": husky_with_a_camera(tmp_path)})
    serve("run", scenario, "--sim", "embedded", "--stay", "--out", tmp_path)
    # The microphone plays one recording. From there on, all is the page's own.
    page.evaluate(
        """async (bytes) => {
            const audio = new AudioContext();
            const sound = await audio.decodeAudioData(Uint8Array.from(bytes).buffer);
            navigator.mediaDevices.getUserMedia = async () => {
                const [source, microphone] = [audio.createBufferSource(), audio.createMediaStreamDestination()];
                Object.assign(source, { buffer: sound, onended: () => (window.hasSpoken = true) }).connect(microphone);
                source.start(audio.currentTime + 0.5);
                await audio.resume();
                return microphone.stream;
            };
        }""",
        list(spoken("Turn left and take a picture.")),
    )
    page.get_by_label("Speak replies").check()
    page.get_by_role("button", name="Hold to talk").hover()
    page.mouse.down()
    wait_for(lambda: page.evaluate("window.hasSpoken"), "the recording to end")
    with page.expect_response(re.compile("/speech"), timeout=90_000) as speech:
        page.mouse.up()
        expect(page.locator("#notice")).to_have_text(re.compile('Heard "turn left and take a picture', re.IGNORECASE))
        if "Did you say" in page.locator(".reply").first.inner_text():  # on a busy machine, the words go stale
            say(page, "yes")
        expect(page.locator(".gallery figcaption")).to_contain_text(re.compile("heading (8[89]|9[012]) degrees"))
    assert (speech.value.status, speech.value.headers["content-type"]) == (200, "audio/wav")
    wait_for(lambda: page.locator(".gallery img").evaluate("image => image.naturalWidth") == 640, "the picture")
