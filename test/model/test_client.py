"""The real `openai` client against a scripted server."""

import shutil

import pytest

from musher.base.messages.dialogue import ModelRequest
from musher.language import model_proposals
from musher.model.client import ModelClient
from musher.model.ollama import serving
from support.model_server import completion, error

REQUEST = ModelRequest(0.0, "id", "Answer.", "hello", '{"type": "object"}')


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("musher.model.client.RETRIES", (0, 0))


def dribble(handler):
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.release.wait(0.02):
        handler.wfile.write(b" ")


@pytest.mark.parametrize(
    ("answer", "cause", "calls"),
    [
        (completion(None, refusal="No."), "refused", 1),
        (completion('{"ste', "length"), "cut off", 1),
        (completion(" "), "empty", 1),
        (error(401), "check OPENAI_API_KEY", 1),
        (error(503), "status 503", 3),
        (error(400), "status 400", 3),
        (error(400, "the request exceeds the available context size"), "longer than its context", 1),
        (error(400, "The prompt triggered the content management policy"), "content filter", 1),
        (error(400, "Model o3 is enabled only for api versions 2024-12-01-preview"), "newer OPENAI_API_VERSION", 1),
        ((200, "<html>"), "does not speak", 1),
        ((200, '{"choices": []}'), "does not speak", 1),
        ((200, "[" * 100_000), "does not speak", 1),
        (completion("x" * 2**21), "far too long", 1),
    ],
)
def test_each_failure_is_named_and_tried_a_bounded_number_of_times(scripted, answer, cause, calls):
    scripted.script = [answer]
    reply = ModelClient("scripted").ask(REQUEST)
    assert (cause in reply.error, len(scripted.requests), "secret" in repr(reply)) == (True, calls, False), reply.error


@pytest.mark.parametrize("answer", [dribble, lambda handler: handler.server.release.wait() and None])
def test_the_deadline_ends_a_server_that_hangs_or_dribbles(scripted, monkeypatch, answer):
    monkeypatch.setenv("MUSHER_MODEL_DEADLINE", "0.3")
    scripted.script = [answer]
    assert ModelClient("scripted").ask(REQUEST).error == "it did not answer within 0.3 s"


def test_a_busy_server_is_tried_again_and_an_echoed_key_is_struck_out(scripted):
    scripted.script = [error(429), completion("your key is sk-very-secret")]
    reply = ModelClient("scripted").ask(REQUEST)
    assert (reply.text, reply.tokens, reply.prompt_tokens) == ("your key is [key]", 12, 9)


@pytest.mark.parametrize("thoughts", [completion(None, "length"), completion("<think>Hm, so", "length")])
def test_a_model_that_thinks_is_given_room_and_only_its_answer_is_kept(scripted, thoughts):
    scripted.script = [thoughts, completion("<think>Hm, so {a}</think>\n```json\n{}\n```")]
    client = ModelClient("scripted")
    assert [client.ask(REQUEST).text for _ in range(2)] == ["{}", "{}"]
    assert [each["max_tokens"] for each in scripted.requests] == [300, 4000, 4000]


def test_a_server_with_no_json_mode_is_asked_in_words(scripted):
    scripted.script = [error(400), error(400), completion("{}")]
    assert ModelClient("scripted").ask(REQUEST).text == "{}"
    last = scripted.requests[-1]
    assert ("response_format" in last, REQUEST.schema in last["messages"][0]["content"]) == (False, True)


def test_what_a_server_rejects_is_left_out_from_then_on(scripted):
    rejections = [
        "Unsupported parameter: 'max_tokens'",
        "'temperature' does not support 0",
        "This response_format type is unavailable",
    ]
    scripted.script = [*(error(400, each) for each in rejections), completion("{}")]
    client = ModelClient("scripted")
    assert [client.ask(REQUEST).text for _ in range(2)] == ["{}", "{}"]
    assert len(scripted.requests) == 5
    last = scripted.requests[-1]
    assert (set(last), last["response_format"]) == (
        {"model", "messages", "response_format", "max_completion_tokens"},
        {"type": "json_object"},
    )
    assert "json" in last["messages"][0]["content"]


def test_a_rejection_that_nothing_cured_costs_later_calls_no_schema(scripted):
    scripted.script = [error(400), error(400), error(400), completion("{}")]
    client = ModelClient("scripted")
    assert [client.ask(REQUEST).text for _ in range(2)] == ["", "{}"]
    assert scripted.requests[-1]["response_format"]["type"] == "json_schema"


def test_a_small_context_and_a_template_with_no_system_role_are_met(scripted):
    too_large = error(400, "'max_tokens' is too large: 4000. This model's maximum context length is 4096 tokens")
    scripted.script = [error(400, "System role not supported"), completion(None, "length"), too_large, completion("{}")]
    assert ModelClient("scripted").ask(REQUEST).text == "{}"
    last = scripted.requests[-1]
    assert set(last) == {"model", "messages", "response_format", "temperature"}
    assert last["messages"] == [{"role": "user", "content": "Answer.\n\nhello"}]


def test_an_api_version_goes_with_an_address_that_is_given_whole(scripted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_VERSION", "2025-04-01-preview")
    scripted.script = [completion("{}")]
    ModelClient("mine").ask(REQUEST)
    assert scripted.paths == ["/v1/chat/completions?api-version=2025-04-01-preview"]


def test_azure_is_reached_by_its_own_variables(scripted, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", scripted.url.removesuffix("/v1"))
    scripted.script = [completion("{}")]
    assert ModelClient("mine").ask(REQUEST).text == "{}"
    assert scripted.paths[0].startswith("/openai/deployments/mine/chat/completions?api-version=")


@pytest.mark.model
@pytest.mark.skipif(not shutil.which("ollama"), reason="Ollama is not installed; ./musher test installs it")
def test_the_smallest_real_model_answers_within_the_schema(monkeypatch):
    with serving("smollm2-135m", 0, print) as (_, address):
        monkeypatch.setenv("OPENAI_BASE_URL", address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("MUSHER_MODEL_DEADLINE", "600")
        client = ModelClient("smollm2-135m")
        capital = (
            '{"type": "object", "properties": {"city": {"enum": ["Lima", "Paris", "Oslo"]}}, "required": ["city"]}'
        )
        assert (
            "Paris"
            in client.ask(ModelRequest(0.0, "", "Answer in JSON.", "What is the capital of France?", capital)).text
        )
        reply = client.ask(
            ModelRequest(0.0, "", model_proposals.INSTRUCTIONS, '"I need you over by the mill"', model_proposals.SCHEMA)
        )
        assert (reply.text.lstrip("{ \n").startswith('"steps"'), reply.tokens > reply.prompt_tokens > 300) == (
            True,
            True,
        )
