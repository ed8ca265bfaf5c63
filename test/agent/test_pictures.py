"""Pictures, from the words that ask for one to the bag."""

import io
import json
import math

import numpy as np
import pytest
from PIL import Image

from musher import Robot
from musher.base.messages import standard, topics
from musher.base.messages.dialogue import Mind
from musher.base.messages.world import Place, Point2D, Site
from musher.language import grammar
from musher.language.references import DialogueContext
from musher.perception.camera_frames import UnreadableFrameError, as_jpeg
from musher.sim import camera
from support.cli import analysed, invoked
from support.runs import husky_with_a_camera, play, write

CRATE = {"x": 2.5, "y": 0.7, "length": 0.6, "width": 0.6}


def with_a_camera(folder, *script, **keys):
    steps = [{"say": each} if isinstance(each, str) else each for each in script]
    return {"site": {}, "robot": husky_with_a_camera(folder), "obstacles": [CRATE], "script": steps, **keys}


def pixels(jpeg):
    return np.asarray(Image.open(io.BytesIO(bytes(jpeg)))).astype(int)


@pytest.mark.parametrize(
    ("text", "goals"),
    [
        ("send me a photo of what you see", "take_picture"),
        ("Can I see a picture?", "take_picture"),
        ("show me what you see", "take_picture"),
        ("take a picture and send it to me", "take_picture"),
        ("back up one metre take a pic", "move(-1,0) take_picture"),
        ("take a picture of what's on your right", "turn(-1.5708) take_picture"),
        ("take a north photo", "face(1.5708) take_picture"),
        ("take a picture of the shed", "look_at(3,4) take_picture"),
        ("take a picture at the shed", "goto(3,4) take_picture"),
        ("take a picture every 45 degrees", "picture_sweep(6.2832,0.7854)"),
        ("turn right 90 degrees taking a picture every 45 degrees", "picture_sweep(-1.5708,0.7854)"),
        ("turn right then take a picture every 90 degrees", "turn(-1.5708) picture_sweep(6.2832,1.5708)"),
        ("spin 360 degrees, stopping every 90 degrees to take a photo", "picture_sweep(6.2832,1.5708)"),
        ("forward 1.5 m and take pictures every metre", None),
        ("forward 1.5 m and take pictures every 1 m", "take_picture move(1,0) take_picture move(0.5,0)"),
        ("do not take a picture", None),
        ("take a picture whenever you see a cone", None),
    ],
)
def test_words_for_pictures(text, goals):
    context = DialogueContext(Site(places=[Place("shed", 3, 4)]), Mind(), Point2D(), has_camera=True)
    errand = grammar.read(text, context)
    assert (" ".join(errand.goals) if errand and not errand.undone else None) == goals


def test_a_picture_is_a_step_and_shows_what_is_there(tmp_path):
    script = ("forward 0.5 m, take a picture, then turn around and take a picture", "take a picture of the cat")
    played = play(tmp_path, with_a_camera(tmp_path, *script))
    assert played.outcomes == ["achieved", "partial"]
    assert "I took 2 pictures" in played.commands[0]["reply"]
    ahead, behind, _ = played.messages["pictures"]
    assert (ahead.pose.x, ahead.pose.yaw, abs(behind.pose.yaw)) == pytest.approx((0.5, 0, math.pi), abs=0.08)
    horizon = camera.ROWS // 2 + 5
    is_brown = [row[:, 0] > row[:, 1] + 10 for row in (pixels(each.jpeg)[horizon] for each in (ahead, behind))]
    assert 0 < np.flatnonzero(is_brown[0]).max() < camera.COLUMNS / 2  # the crate is on the left
    assert not is_brown[1].any()
    assert not played.messages["camera"]


def test_a_sweep_shows_each_way_once(tmp_path):
    played = play(tmp_path, with_a_camera(tmp_path, "take a picture every 90 degrees", "take a picture every 1 degree"))
    assert played.outcomes == ["achieved", "refused"]
    assert [round(each.pose.yaw / (math.pi / 2)) % 4 for each in played.messages["pictures"]] == [0, 1, 2, 3]
    assert played.commands[0]["pose"]["yaw"] == pytest.approx(0, abs=0.05)


def test_a_picture_neither_ends_a_trip_nor_lifts_a_stop(tmp_path):
    script = [{"say": "go to 6, -1"}, {"say": "take a picture", "at": 2}, {"say": "stop", "at": 3}]
    played = play(tmp_path, with_a_camera(tmp_path, *script, "take a picture", "again"))
    assert played.outcomes == ["cancelled", "achieved", "achieved", "achieved", "achieved"]
    moving, *still = played.messages["pictures"]
    assert still[0].pose.x > moving.pose.x + 0.5
    assert len(still) == 2
    assert played.messages["guard/changes"][-1].halts


def test_again_never_repeats_a_move_from_before_a_picture(tmp_path):
    played = play(
        tmp_path, {"site": {}, "script": [{"say": each} for each in ("forward 0.5 m", "take a picture", "again")]}
    )
    assert played.outcomes == ["achieved", "unclear", "unclear"]
    assert played.commands[1]["reply"] == "I have no camera."


def test_with_no_camera_a_goal_is_refused_before_any_turn(tmp_path):
    played = play(tmp_path, {"site": {}, "script": [{"goal": "picture_sweep(6.28, 0.8)"}, {"goal": "take_picture"}]})
    assert [(each["outcome"], each["reply"]) for each in played.commands] == [("refused", "I have no camera.")] * 2
    assert played.commands[0]["pose"]["yaw"] == 0


def test_a_silent_camera_fails_the_step(tmp_path, monkeypatch):
    monkeypatch.setattr(camera, "frame", lambda *_: None)
    (command,) = play(tmp_path, with_a_camera(tmp_path, "take a picture and turn left")).commands
    assert (command["outcome"], command["pose"]["yaw"]) == ("failed", 0)
    assert "sensors/camera_0/color/image" in command["reply"]


def test_the_bag_keeps_pictures_and_replays(tmp_path):
    scenario = write(tmp_path, with_a_camera(tmp_path, "turn left 20 degrees and take a picture"))
    out = tmp_path / "out"
    ran = json.loads(invoked("run", scenario, "--sim", "embedded", "--console", "off", "--out", out, "--json"))
    (entry,) = analysed(out, "--pictures", tmp_path / "saved", "--html", tmp_path / "report.html")["pictures"]
    assert entry["pose"]["yaw"] == pytest.approx(math.radians(20), abs=0.05)
    assert Image.open(entry["file"]).tobytes() == Image.open(ran["pictures"][0]["file"]).tobytes()
    assert "data:image/jpeg" in (tmp_path / "report.html").read_text()
    assert json.loads(invoked("replay", out, "--json"))["differences"] == 0
    assert topics.CAMERA.name not in {each["name"].lstrip("/") for each in analysed(out)["topics"]}


def test_a_program_gets_its_pictures(tmp_path):
    with Robot.simulate(write(tmp_path, with_a_camera(tmp_path))) as robot:
        result = robot.say("take a picture every 180 degrees")
    assert [pixels(each.jpeg).shape for each in result.pictures] == [(480, 640, 3)] * 2
    assert abs(result.pictures[1].pose.yaw) == pytest.approx(math.pi, abs=0.05)


def frame(encoding, pixel, width=16, height=8, padding=0):
    row = list(pixel) * (width // 2 if "yu" in encoding else width) + [0] * padding
    data = np.array(row * height, np.uint8)
    return standard.Image(standard.header(0, ""), height, width, encoding, 0, len(row), data)


@pytest.mark.parametrize(
    ("encoding", "red"),
    [
        ("rgb8", (255, 0, 0)),
        ("bgr8", (0, 0, 255)),
        ("rgba8", (255, 0, 0, 0)),
        ("bgra8", (0, 0, 255, 255)),
        ("yuv422", (85, 76, 255, 76)),
        ("yuv422_yuy2", (76, 85, 76, 255)),
    ],
)
def test_red_is_red_in_every_encoding(encoding, red):
    assert pixels(as_jpeg(frame(encoding, red, padding=4))).mean(axis=(0, 1)) == pytest.approx((255, 0, 0), abs=6)


def test_a_large_frame_is_scaled_and_a_bad_one_is_named():
    png = io.BytesIO()
    Image.new("RGBA", (2560, 1440)).save(png, "PNG")
    compressed = standard.CompressedImage(standard.header(0, ""), "png", np.frombuffer(png.getvalue(), np.uint8))
    assert pixels(as_jpeg(compressed)).shape == (720, 1280, 3)
    compressed.data = compressed.data[9:]
    short = frame("rgb8", (1, 2, 3))
    short.height += 1
    for bad, cause in ((compressed, "neither"), (short, "does not fit"), (frame("32FC1", (0,) * 4), "32FC1")):
        with pytest.raises(UnreadableFrameError, match=cause):
            as_jpeg(bad)
