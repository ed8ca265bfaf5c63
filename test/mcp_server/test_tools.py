"""The tools, through the SDK's own client, on the embedded simulator."""

import asyncio
import base64
import functools
import math

import pytest

from musher import Robot
from musher.agent import node
from musher.agent.client_rights import ClientRights
from musher.client.errors import RobotConnectionError
from musher.mcp.server import robot_server
from support.programs import YARD, Client, calling, simulated
from support.runs import husky_with_a_camera, write


def on_a_loop(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(test(**fixtures))

    return run


@pytest.fixture
def robot(tmp_path):
    with simulated(tmp_path) as made:
        yield made


@pytest.fixture
def physical(tmp_path, monkeypatch):
    """A simulation whose agent asks for approval, as a physical robot's does. test/ros has the real case."""
    monkeypatch.setattr(node, "ClientRights", lambda offers, **_: ClientRights(offers, needs_approval=True))
    with simulated(tmp_path) as made:
        yield made


@on_a_loop
async def test_the_tools_are_typed_and_tell_of_the_site(robot):
    async with calling(robot, name="My Editor\n") as call:
        tools = {tool.name: tool for tool in (await call.client.list_tools()).tools}
        reading = {"state", "places", "map", "what_if", "why"}
        assert set(tools) == {"go_to", "follow_route", "say", "stop", "add_zone", *reading}
        assert {name for name, tool in tools.items() if tool.annotations.read_only_hint} == reading
        assert [name for name, tool in tools.items() if not tool.output_schema] == ["map"]
        assert (await call("add_zone", name="$pond$", circle={"x": 9, "y": 4, "radius": 1}))["outcome"] == "achieved"
        ground = await call("places")
        assert ([zone["name"] for zone in ground["zones"]], ground["places"]["far"]) == (
            ["pit", "$pond$"],
            {"x": 38, "y": 0},
        )
        (picture,) = (await call.client.call_tool("map", {"radius": 5})).content
        assert base64.b64decode(picture.data).startswith(b"\x89PNG")
        assert (await call("follow_route", stops=[{"x": 0.4, "y": 0}, "shed"]))["outcome"] == "achieved"
        state = await call("state")
        assert (state["pose"]["x"], state["you"][:-6]) == (pytest.approx(1, abs=0.2), "mcp:My_Editor_-")
        assert state["you"] in (await call("why"))["answer"]


@on_a_loop
async def test_a_refusal_carries_its_reason_and_the_nearest_allowed_point(robot):
    async with calling(robot) as call:
        for tool, arguments in (
            ("go_to", {"x": 2, "y": 3}),
            ("go_to", {"place": "well"}),
            ("follow_route", {"stops": ["shed", "well"]}),
            ("say", {"text": "go to 2, 3"}),
            ("what_if", {"x": 2, "y": 3}),
        ):
            refusal = await call(tool, **arguments)
            nearest = refusal["nearest_allowed"]
            assert "pit" in refusal["reason"]
            assert 0.5 < math.dist(nearest.values(), (2, 3)) < 1.6
        assert (await call("what_if", **nearest))["allowed"]


@on_a_loop
async def test_bad_arguments_are_errors_that_name_the_cause(robot):
    async with calling(robot) as call:
        for tool, arguments, cause in (
            ("go_to", {"x": 1}, "both x and y"),
            ("go_to", {"place": "far", "x": 1, "y": 1}, "either place"),
            ("go_to", {"x": "NaN", "y": 1}, "finite"),
            ("go_to", {"x": 1e300, "y": 1}, "100000"),
            ("go_to", {"place": "far", "yaw": 90}, "yaw"),
            ("follow_route", {"stops": ["far"] * 31}, "30"),
            ("add_zone", {"name": "pond"}, "circle or a polygon"),
            ("go_to", {"place": "far", "dry_run": True}, "no argument 'dry_run'"),
            ("go_to", {"x": True, "y": False}, "true or false"),
            ("follow_route", {"stops": [{"x": 1, "y": 0, "frame": "base_link"}]}, "frame"),
            ("follow_route", {"stops": [{"x": True, "y": 0}]}, "true or false"),
            ("add_zone", {"name": "pond", "circle": {"x": 9, "y": 4, "radius": 1, "hours": "1-2"}}, "hours"),
            ("resume", {}, "Unknown tool"),
        ):
            result = await call.raw(call.start(tool, **arguments))
            assert (result.is_error, cause in result.content[0].text) == (True, True), result
        assert robot.report()["commands"] == []


@on_a_loop
async def test_stop_is_served_during_a_trip_and_a_cancelled_call_stops_the_robot(robot):
    async with calling(robot) as call:
        trip = call.start("go_to", place="far")
        await call.until(lambda: robot.state.linear > 0.3)
        assert (await call("stop", reason="a stop takes any argument"))["outcome"] == "achieved"
        assert ((await call.result(trip))["outcome"], robot.state.at_rest) == ("cancelled", True)
        trip = call.start("go_to", place="far")
        await call.until(lambda: robot.state.linear > 0.3)
        trip.cancel()
        await call.until(lambda: robot.state.at_rest)
        assert robot.pose.x < 10
        assert "no longer waits" in robot.state.halts[0].reason


@on_a_loop
async def test_no_words_resume_raise_the_pace_or_move_a_place(robot):
    async with calling(robot) as call:
        for words in ("slow down", "remember this spot as the gate", "pause"):
            assert robot.operator.say(words).ok
        for words in ("carry on", "go ahead", "full speed", "faster", "remember this spot as the gate", "approve"):
            assert (await call("say", text=words))["outcome"] == "refused", words
        assert [(await call("say", text=words))["outcome"] for words in ("resume?", "yes")] == ["unclear", "refused"]
        refusal = await call("go_to", place="shed")
        assert (refusal["outcome"], refusal["nearest_allowed"]) == ("refused", None)
        assert [halt["by"] for halt in (await call("state"))["halts"]] == ["operator"]


@pytest.mark.parametrize(
    "term",
    [
        "full_speed",
        "keep_to(1)",
        "errand([goto(1,0),full_speed])",
        "errand([errand([faster])])",
        "errand([goto(1,0)|[faster]])",
        'errand(["goto(1,0)"])',
        "errand(Anything)",
        "rule_on_plan(remove,1)",
        "rule_on_client(approve)",
        "reach(point(2,3),any)",
    ],
)
def test_the_agent_itself_refuses_an_mcp_client_every_other_term(robot, term):
    refusal = Robot(robot._session, "mcp:test").achieve(term)
    assert (refusal.outcome, "An MCP client may not" in refusal.reason) == ("refused", True)


def test_a_slow_errand_of_its_own_does_not_end_the_slowness_of_the_operators(robot):
    robot.operator.start_say("go slowly to 30, 0")
    robot.sleep(0.3)
    assert Robot(robot._session, "mcp:test").say("but first go slowly to the shed").ok
    robot.sleep(3)
    assert robot.state.linear == pytest.approx(0.5, abs=0.05)


def test_an_mcp_client_may_give_the_commands_that_the_program_describes(tmp_path):
    program = '{ include("navigator.asl") }\n@wave[description("wave")]\n+!wave <- report("I waved.").'
    (tmp_path / "wave.asl").write_text(program)
    with simulated(tmp_path, YARD | {"agent": "wave.asl"}) as robot:
        assert Robot(robot._session, "mcp:test").say("wave").reason == "I waved."


def test_the_first_motion_waits_for_approval_and_disturbs_no_errand(physical):
    client, operator = Robot(physical._session, "mcp:test"), physical.operator
    assert not operator.say("approve").ok, "nobody has asked yet"
    errand = operator.start_go_to(0.3, 0)
    trip = client.start_go_to("shed")
    assert errand.wait().ok
    assert client.what_if("shed").ok
    assert not physical.say("approve").ok, "a program is not the operator"
    assert operator.say("approve?").outcome == "unclear"
    physical.sleep(3)
    assert (trip.progress.awaits_approval, physical.pose.x < 0.5) == (True, True)
    assert operator.say("approve").ok
    assert trip.wait().ok
    trip = client.start_go_to("far")
    physical.wait_until(lambda state: state.linear > 0.3, timeout=5)
    assert operator.achieve('rule_on_client(deny,"mcp:test")').ok
    assert (trip.wait().outcome, client.go_to("shed").outcome) == ("cancelled", "refused")
    assert physical.state.at_rest


@pytest.mark.parametrize(("words", "outcome"), [("stop", "cancelled"), ("pause", "refused")])
def test_approval_lifts_no_halt(physical, words, outcome):
    trip = Robot(physical._session, "mcp:test").start_go_to("shed")
    physical.sleep(0.2)
    physical.operator.say(words)
    assert physical.operator.achieve('rule_on_client(approve,"mcp:test")').ok
    assert (trip.wait().outcome, len(physical.state.halts)) == (outcome, 1)


def test_of_two_clients_that_wait_the_operator_must_name_one(physical):
    for name in ("mcp:one", "mcp:two"):
        Robot(physical._session, name).start_go_to("shed")
    physical.sleep(0.2)
    assert physical.operator.say("approve").reason.endswith("mcp:one, mcp:two.")


@on_a_loop
async def test_an_absent_robot_is_an_error_of_the_call_and_is_looked_for_again(robot):
    sessions = [robot._session, None]

    def connect():
        if session := sessions.pop():
            return session
        raise RobotConnectionError("no guard node was found")

    async with Client(robot_server(connect)) as client:
        assert "no guard node" in (await client.call_tool("state")).content[0].text
        assert (await client.call_tool("state")).structured_content["at_rest"]


@on_a_loop
async def test_a_picture_comes_with_its_pose(tmp_path):
    with Robot.simulate(write(tmp_path, {"site": {}, "robot": husky_with_a_camera(tmp_path)})) as robot:
        async with calling(robot) as call:
            result = await call.client.call_tool("say", {"text": "turn left and take a picture"})
    _, image = result.content
    assert base64.b64decode(image.data).startswith(b"\xff\xd8")
    assert result.structured_content["pictures"][0]["yaw"] == pytest.approx(math.pi / 2, abs=0.05)
