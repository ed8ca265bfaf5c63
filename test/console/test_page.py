"""The console and the report in real Chromium."""

import math
import re
import shutil
import signal
from contextlib import closing

import pytest

from musher.base.messages import standard, topics
from musher.base.messages.dialogue import Mind, Utterance
from musher.base.messages.world import Percepts, Point2D, Pose2D, Site
from musher.client.in_process_link import InProcessLink
from musher.client.operator import OperatorClient
from musher.console.access import prepare
from musher.console.console_state import ConsoleState
from musher.console.server import ConsoleServer
from support import foreign
from support.cli import finish, invoked, is_listening, json_of, needs_gazebo, read_until, start, wait_for
from support.runs import husky_with_a_camera, write
from support.speech import needs_voice, spoken

sync_api = pytest.importorskip("playwright.sync_api")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
expect = sync_api.expect
TRICK = "<img src=x onerror=alert(1)>"
SITE = {
    "bounds": [[-5, -5], [30, 6]],
    "places": {TRICK: {"x": 1, "y": -3}},
    "forbidden": [{"name": "pit", "circle": {"x": 2, "y": 2, "radius": 0.5}}],
}


@pytest.fixture
def page():
    expect.set_options(timeout=90_000)
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking", "--disable-component-update"]
        )
        errors, opened = [], browser.new_page(viewport={"width": 1400, "height": 850})
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("dialog", lambda dialog: errors.append(dialog))
        yield opened
        browser.close()
    assert errors == []


@pytest.fixture
def serve(page):
    started = []

    def serving(*arguments):
        started.append(process := start(*arguments))
        url = read_until(process.stdout if arguments[0] == "console" else process.stderr, "The console ").split()[-1]
        wait_for(lambda: is_listening(url), "the console")
        page.goto(url)
        return process

    yield serving
    for process in started:
        process.kill()
        process.communicate()


def say(page, words):
    page.get_by_label("Say something").fill(words)
    page.keyboard.press("Enter")


def wait_until_east_of(page, x):
    expect(page.locator(".robot .nose")).to_have_attribute("points", re.compile(rf"^(?:[{x}-9]|[1-9][0-9])[.,]"))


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
    wait_until_east_of(page, 1)
    page.keyboard.press("Escape")
    expect(page.locator(".reply").last).to_contain_text("I have stopped")
    run.send_signal(signal.SIGSTOP)
    expect(page.locator("#link")).to_contain_text("NO CONNECTION")
    say(page, "go to 9, 3")
    expect(page.locator("#notice")).to_contain_text("NOT sent")
    run.send_signal(signal.SIGCONT)
    expect(page.locator("#link")).to_contain_text("Live")
    run.send_signal(signal.SIGINT)
    commands = [
        (each["robot"], each["text"], each["goals"], each["outcome"]) for each in json_of(finish(run))["commands"]
    ]
    assert commands == [
        ("alpha", "go to 20, 0", ["goto(20,0)"], "cancelled"),
        ("alpha", "go to 0, 0", [], "failed"),  # it was never said
        ("alpha", "stop", [], "achieved"),
        ("bravo", "go to 20, -4", ["goto(20,-4)"], "cancelled"),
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

    page.locator("#map").click(position={"x": 590, "y": page.locator("#map").bounding_box()["height"] / 2})
    expect(page.locator(".said").last).to_have_text(re.compile(r"goto\(2[0-9]\.?[0-9]*,0\.[45]"))
    page.keyboard.press("Escape")
    expect(page.get_by_text("I have stopped.")).to_have_count(2)
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".said").last).to_have_text(re.compile(r"goto\(2[0-9.]*,1\)"))

    run.send_signal(signal.SIGINT)
    expect(page.locator("#link")).to_contain_text("NO CONNECTION")
    assert finish(run).returncode == 0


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
    with closing(ConsoleServer(state, address, OperatorClient(link))):
        page.goto(url)
        expect(page.locator("#clients")).to_contain_text(f"mcp:editor{TRICK}")
        expect(page.locator(".said")).to_contain_text("mcp:editor> ")
        page.get_by_role("button", name="Approve").click()
        [(_, ruling)] = wait_for(link.take_messages, "the ruling")
    assert (ruling.text, ruling.program) == ('rule_on_client(approve,"mcp:editor")', "")


def test_a_bag_is_scrubbed_played_and_explained_and_its_report_draws(tmp_path, page, serve):
    script = [{"say": "go to 6, 0"}, {"at": 3, "fault": "scan_dropout", "for": 2}]
    assert (
        finish(
            start("run", write(tmp_path, {"site": SITE, "script": script}), "--sim", "embedded", "--out", tmp_path)
        ).returncode
        == 0
    )
    serve("console", tmp_path)
    expect(page.locator("#link")).to_have_text("Recording")
    page.get_by_label("Moment").fill("4.5")
    wait_until_east_of(page, 2)
    expect(page.locator("#explanation")).to_contain_text("the lidar's scan is not arriving")
    expect(page.locator("#health")).to_contain_text("✗ scan")
    page.get_by_label("Speed").select_option("16")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#talk")).to_contain_text("I am at (6, 0).")

    invoked("analyze", tmp_path, "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#moment")).to_contain_text("go to 6, 0", timeout=5000)
    page.get_by_label("Seconds into the bag").fill("4")
    expect(page.locator("#moment")).to_contain_text("scan is not arriving")
    assert (page.locator("img").count(), page.locator("#map .zone").count()) == (0, 1)


def click_on_the_map(page, x, y):
    to_screen = "(map, [x, y]) => new DOMPoint(x, -y).matrixTransform(map.getScreenCTM()).toJSON()"
    at = page.locator("#map").evaluate(to_screen, [x, y])
    page.mouse.click(at["x"], at["y"])


def test_two_clicks_set_the_first_pose_on_a_large_map_and_send_the_robot_nowhere(page):
    state, link = ConsoleState(live=True), InProcessLink("the console")
    state.see(topics.SITE, Site(bounds=[Point2D(0, 0), Point2D(80, 40)]))
    state.see(topics.SCAN, foreign.lidar(1.0, 0))
    state.see(topics.ODOM, foreign.odom(1.0, 0))
    address, url = prepare("0")
    with closing(ConsoleServer(state, address, OperatorClient(link))):
        page.goto(url)
        expect(page.locator("#link")).to_contain_text("NO POSE")
        page.get_by_role("button", name="Set pose").click()
        click_on_the_map(page, 60, 10)
        click_on_the_map(page, 60, 30)
        [(topic, message)] = wait_for(link.take_messages, "the pose")
    pose = standard.pose_of(message)
    assert (topic, link.take_messages()) == (topics.INITIAL_POSE, [])
    assert (pose.x, pose.y, pose.yaw) == pytest.approx((60, 10, math.pi / 2), abs=0.2)


def test_another_robot_s_bag_is_shown_with_no_site_and_even_with_no_pose(tmp_path, page, serve):
    serve("console", foreign.write_foreign(tmp_path / "bag", {"/odom": foreign.odom, "/scan": foreign.lidar}))
    expect(page.locator(".figures")).to_contain_text("not judgedzone entries6.0 mdriven")
    expect(page.locator(".robot .nose")).to_be_visible()

    scans = foreign.write_foreign(tmp_path / "scans", {"/scan": foreign.lidar})
    invoked("analyze", scans, "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#when")).to_have_text("At 6.0 s", timeout=5000)
    expect(page.get_by_text("sensor_msgs/msg/LaserScan")).to_be_visible()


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
