import io

import pytest

from musher.bdi import Agent, AgentSpeakError, Printed, Society, Warned, run_file


def converse(**programs):
    society = Society(Agent(text, name=name) for name, text in programs.items())
    lines, now = [], 0
    while now is not None:
        lines += [record.text for _, record in society.step(now) if isinstance(record, Printed | Warned)]
        now = society.next_timer if society.idle else now
    return lines


ORACLE = "v(1). v(2). +?slow(X) <- .wait(100); X = 7. @hello +!hi <- .print(hi). +!nap <- .wait(50); .print(woke)."


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (".send(b, askOne, v(_), A); .print(A)", ["v(1)[source(b)]"]),
        (".send(b, askOne, w, A); .print(A)", ["false"]),
        (".send(b, askOne, slow(_), slow(X)); .print(X)", ["7"]),
        (".send(b, askOne, slow(_), A, 10); .print(A)", ["timeout"]),
        (".send(b, askAll, v(_), A); .print(A)", ["[v(1)[source(b)],v(2)[source(b)]]"]),
        (".send(b, askOne, v(_)); .wait(v(X)[source(S)]); .print(X, S)", ["1b"]),
        (".send(b, tell, w); .send(b, askOne, w, A); .print(A)", ["w[source(b)[source(a)]]"]),
        (".send(b, tell, w); .send(b, untell, w); .send(b, askOne, w, A); .print(A)", ["false"]),
        (".send(b, untell, v(1)); .send(b, askAll, v(_), A); .print(.length(A))", ["2"]),
        (".broadcast(achieve, hi)", ["hi"]),
        (".send(b, achieve, nap); .wait(10); .send(b, unachieve, nap); .print(done)", ["done"]),
        (".send(b, tellHow, {+!new[source(S)] <- .print(S)}); .send(b, achieve, new)", ["a"]),
        (".send(b, askHow, {+!hi}, Plans); .add_plan(Plans); !hi", ["hi"]),
        (".send(b, shout, x)", ["cannot act on shout from a: no plan knows this performative"]),
        (".send(c, tell, x)", ["<program>:1: +!m failed (ia_failed): there is no agent named c"]),
        (".create_agent(N); .kill_agent(b); .all_names(L); .print(L)", ["[a,agent]"]),
        ('.df_register(x); .df_subscribe(x); .wait(provider(P, "x")); .df_search(x, L); .print(P, L)', ["a[a]"]),
    ],
)
def test_speech_acts(body, expected):
    assert converse(a=f"!m. +!m <- {body}.", b=ORACLE) == expected


def test_a_plan_may_take_over_a_message():
    asker = "!m. +!m <- .send(b, askOne, name, A); .print(A)."
    answerer = "+!kqml_received(From, askOne, name, Id) <- .send(From, tell, bob, Id)."
    assert converse(a=asker, b=answerer) == ["bob[source(b)]"]


def test_an_atomic_plan_gets_its_answer():
    assert converse(a="!m. @[atomic] +!m <- .send(b, askOne, v(_), v(X)); .print(X).", b=ORACLE) == ["1"]


def run(folder, *names, **files):
    for name, text in files.items():
        (folder / f"{name}.asl").write_text(text)
    out, err = io.StringIO(), io.StringIO()
    code = run_file(*(folder / f"{name}.asl" for name in names), real_time=False, out=out, err=err)
    return code, out.getvalue(), err.getvalue()


def test_a_file_runs_until_nothing_is_left_to_do(tmp_path):
    main = '{ include("lib.asl") } !m. !lost. +!m <- .wait(3600000); !hi; .wait(never).'
    code, out, err = run(tmp_path, "main", main=main, lib="+!hi <- .print(hi).")
    assert (code, out, err) == (0, "hi\n", "+!lost failed (no_relevant): there is no plan for !lost\n")


def test_time_passes_while_an_agent_is_busy(tmp_path):
    assert run(tmp_path, "a", a="!spin. !m. +!spin <- !spin. +!m <- .wait(5); .stopMAS(0, 3).") == (3, "", "")


def test_agents_from_files_are_named_in_the_output(tmp_path):
    parent = '!m. +!m <- .create_agent(kid, "child.asl"); .include("child.asl", ns); .send(kid, achieve, hi); !ns::hi.'
    _, out, _ = run(tmp_path, "parent", parent=parent, child="+!hi <- .my_name(N); .print([N, this_ns]).")
    assert out == "[parent,ns]\n[kid] [kid,default]\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_program_and_what_it_includes_are_decoded_as_other_files_are(tmp_path, capsys, encoding):
    (tmp_path / "a.asl").write_bytes('{ include("b.asl") }\r\n!m("Café").'.encode(encoding))
    (tmp_path / "b.asl").write_bytes('+!m(X) <- .print(X, ": 5 €").'.encode(encoding))
    run_file(tmp_path / "a.asl")
    assert capsys.readouterr().out == "Café: 5 €\n"


def test_a_file_that_is_not_text_is_located(tmp_path):
    (tmp_path / "a.asl").write_bytes(b'a.\nb("\x81").')
    with pytest.raises(AgentSpeakError, match=r"a\.asl:2:4: the file is not UTF-8"):
        run_file(tmp_path / "a.asl")
