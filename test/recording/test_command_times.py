"""When a command began and ended, as a record tells it."""

import pytest

from musher.base.messages import topics
from musher.base.messages.dialogue import Outcome, Reply, Utterance
from musher.recording.analysis.judged_spans import judged_spans
from musher.recording.analysis.run_result import Analysis


@pytest.mark.parametrize("recorded", [list, reversed])
@pytest.mark.parametrize(("given", "replied", "ended"), [(3.0, 7.0, 7.0), (3.0, 2.9, 3.0), (0.0, 0.0, 0.0)])
def test_a_command_ends_with_its_reply_but_never_before_it_was_given(given, replied, ended, recorded):
    analysis = Analysis()
    words = topics.UTTERANCES, Utterance(given, "a", "go home")
    reply = topics.REPLIES, Reply(replied, "a", "I am there.", Outcome.ACHIEVED, "grammar")
    for topic, message in recorded([words, reply]):
        analysis.see(topic, message)
    [span] = judged_spans(analysis, end=10.0)
    assert (span.start, span.end) == (given, ended)
