"""Who is let in, and what a page may send. Every server here listens on loopback."""

import asyncio
import json
import os
import socket
import time
from contextlib import closing

import aiohttp
import pytest

from musher.base.files.documents import InputError
from musher.base.messages import topics
from musher.base.messages.control import OPERATOR
from musher.client.in_process_link import InProcessLink
from musher.client.operator import OperatorClient
from musher.console import page_commands, page_connection
from musher.console.access import TOKEN_VARIABLE, Access, Address, prepare
from musher.console.console_state import ConsoleState
from musher.console.server import ConsoleServer
from musher.console.shown_robot import ShownRobot
from support.cli import finish, python

TOKEN = "a-token-of-enough-letters"


def against(client, *, live=True):
    address, _ = prepare("0")
    link = InProcessLink(page_commands.SENDER)

    async def run():
        async with aiohttp.ClientSession(f"http://{address}") as session:
            return await client(session, link)

    with closing(
        ConsoleServer(address, {"": ShownRobot(ConsoleState(live=live), OperatorClient(link) if live else None)})
    ):
        return asyncio.run(run())


def statuses(query="", **headers):
    async def client(session, _):
        page = (await session.get(f"/{query}", headers=headers)).status
        try:
            await (await session.ws_connect(f"/socket{query}", headers=headers)).close()
        except aiohttp.WSServerHandshakeError as error:
            return page, error.status
        return page, 101

    return against(client)


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, (200, 101)),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, (200, 101)),
        ({"Origin": "http://other.invalid"}, (403, 403)),
        ({"Origin": "null"}, (403, 403)),
        ({"Origin": "http://127.0.0.1:1"}, (403, 403)),
        ({"Host": "other.invalid", "Origin": "http://other.invalid"}, (403, 403)),
        ({"Sec-Fetch-Site": "cross-site"}, (403, 403)),
    ],
)
def test_another_origin_or_host_is_refused(headers, expected):
    assert statuses(**headers) == expected


def test_a_token_is_required_once_there_is_one_and_there_must_be_one_beyond_loopback(monkeypatch):
    with pytest.raises(InputError, match=TOKEN_VARIABLE):
        Access(Address("0.0.0.0", 80))
    monkeypatch.setitem(os.environ, TOKEN_VARIABLE, TOKEN)
    assert [statuses(query) for query in ("", "?token=wröng", f"?token={TOKEN}")] == [
        (403, 403),
        (403, 403),
        (200, 101),
    ]
    assert [
        bool(Access(Address("0.0.0.0", 80)).refusal({"Host": host}, TOKEN))
        for host in ("192.0.2.7:80", "other.invalid")
    ] == [False, True]


def exchange(*messages, live=True):
    """What is passed to the robot, and how the socket answered or closed."""

    async def client(session, link):
        line, answers = await session.ws_connect("/socket"), []
        for message in (*messages, '{"frame": null}'):
            await line.send_str(message)
        async for answer in line:
            if "frame" in (told := answer.json()):
                break
            answers.append(told["notice"])
        return link.take_messages(), answers, line.close_code

    return against(client, live=live)


@pytest.mark.parametrize(
    "message",
    ["[", "[" * 4000, '{"goto": ["1), drive(2", 2]}', '{"goto": [NaN, 1]}', '{"say": 5}', '{"approve": "1); x"}'],
)
def test_nonsense_reaches_no_robot(message):
    assert exchange(message)[:2] == ([], ["That is no message that the console knows."])


def test_size_and_rate_are_limited_but_a_stop_always_gets_through(monkeypatch):
    assert exchange("x" * (page_connection.MAX_MESSAGE + 1))[2] == 1009
    monkeypatch.setattr(page_commands, "RATE_PERIOD", 1e9)
    mail, notices, _ = exchange(*['{"say": "hello"}'] * 6, '{"stop": true}')
    assert ([topic for topic, _ in mail], len(notices)) == (
        [topics.UTTERANCES] * 5 + [topics.STOPS, topics.UTTERANCES],
        1,
    )


def test_a_command_that_sat_in_a_stalled_connection_has_expired_but_a_stop_has_not():
    old, fresh = time.monotonic() - 13, time.monotonic() + 600
    mail, notices, _ = exchange(
        *(
            json.dumps(each)
            for each in ({"say": "go", "after": old}, {"stop": 1, "after": old}, {"say": "hi", "after": fresh})
        )
    )
    assert ([getattr(message, "text", None) for _, message in mail], "expired" in notices[0]) == (
        [None, "stop", "hi"],
        True,
    )


def test_a_recording_takes_no_commands():
    assert exchange('{"stop": true}', '{"goto": [1, 2]}', live=False)[0] == []


@pytest.mark.parametrize(
    ("message", "text", "is_goal"),
    [
        ('{"goto": [1.234, -2]}', "goto(1.23,-2)", True),
        ('{"approve": 3}', "rule_on_plan(approve, 3)", True),
        ('{"remove": 3}', "rule_on_plan(remove, 3)", True),
        ('{"say": "stop"}', "stop", False),  # and no stop at the guard, which would be for the whole fleet
    ],
)
def test_a_command_is_one_utterance_of_the_operators(message, text, is_goal):
    ((_, utterance),) = exchange(message)[0]
    assert (utterance.text, utterance.direct, utterance.program) == (text, is_goal, OPERATOR)


def test_words_for_a_robot_that_is_not_there_reach_no_other():
    assert exchange('{"say": "go", "robot": "bravo"}')[:2] == (
        [],
        ["That was not sent: it names no robot of this run."],
    )


def test_a_run_gets_the_port_of_the_one_before_it_unless_that_still_runs():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        usual = probe.getsockname()[1]
    program = f"""
from musher.console import access
access.USUAL_PORTS = [{usual}]
print(*(access.prepare("0")[0].endswith(":{usual}") for _ in range(2)))
"""
    assert [finish(python(program)).stdout for _ in range(2)] == ["True False\n"] * 2
