"""The real `openai` client against a scripted server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.expectations import assert_at
from support.runs import play

SITE = {
    "places": {"shed": {"x": 2, "y": -1}, "dock": {"x": 0, "y": 0}},
    "forbidden": [{"name": "pit", "circle": {"x": 2, "y": 2, "radius": 0.5}}],
}


@pytest.fixture
def scripted(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            status, content = server.script.pop(0)
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
            body = json.dumps({"choices": [choice]} if status == 200 else {"error": {"message": "sk-secret"}}).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.script = [], []
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def proposal(kind, name="", *numbers):
    return 200, json.dumps({"kind": kind, "name": name, "numbers": numbers})


def command(folder, text, model="scripted"):
    return play(folder, {"site": SITE, "script": [{"say": text}]}, model=model).commands[0]


def test_a_sentence_outside_the_grammar_goes_to_the_model(tmp_path, scripted):
    scripted.script = [proposal("place", "shed")]
    result = command(tmp_path, "The shed is where I need you")
    assert (result["outcome"], result["by"]) == ("achieved", "model")
    assert_at(result, 2, -1)
    assert scripted.requests[0]["model"] == "scripted"


@pytest.mark.parametrize(
    ("text", "model"), [("go to the shed", "scripted"), ("stop", "scripted"), ("The shed, old chap", "")]
)
def test_nothing_is_sent_for_the_grammar_or_without_a_named_model(tmp_path, scripted, text, model):
    assert command(tmp_path, text, model)["by"] == "grammar"
    assert scripted.requests == []


def test_the_agent_still_refuses_what_the_model_proposes(tmp_path, scripted):
    scripted.script = [proposal("point", "", 2, 2)]
    assert command(tmp_path, "I fancy the spot at 2 by 2")["outcome"] == "refused"


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("somewhere nice", proposal("point", "", 3, 3)),
        ("somewhere nice", proposal("place", "shed")),
        ("don't go to the shed", proposal("place", "shed")),
        ("the shed, via the dock", proposal("place", "shed")),
        ("shuffle 50 cm west a bit", proposal("move", "west", 50)),
        ("shuffle 2 m west a bit", proposal("move", "east", 2)),
        ("somewhere nice", (200, "Certainly! Here is")),
        ("somewhere nice", (200, "")),
        ("somewhere nice", (500, "")),
    ],
)
def test_a_reply_that_the_words_do_not_bear_out_moves_nothing(tmp_path, scripted, text, reply):
    scripted.script = [reply]
    result = command(tmp_path, text)
    assert (result["outcome"], result["goals"]) == ("unclear", [])
    assert "sk-secret" not in result["reply"]


def test_a_server_without_schemas_is_asked_in_json_mode(tmp_path, scripted):
    scripted.script = [(400, ""), (400, ""), proposal("question", "where")]
    assert command(tmp_path, "Any clue about your whereabouts?")["outcome"] == "answered"
    assert scripted.requests[-1]["response_format"] == {"type": "json_object"}
