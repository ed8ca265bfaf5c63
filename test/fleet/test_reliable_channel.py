from hypothesis import given
from hypothesis import strategies as st

from musher.bdi import Envelope
from musher.fleet.reliable_channel import MAX_LENGTH, MAX_WAITING, ReliableChannel


def letter(content):
    return Envelope("b", "tell", str(content), "mid1")


def exchange(a, b, now, carried=lambda letters: letters):
    came = [b.receive(each, now) for each in carried(a.due("[]", now))]
    for each in carried(b.due("[]", now)):
        a.receive(each, now)
    return [each.content for each in came if each]


@given(st.randoms(use_true_random=False), st.integers(1, 40))
def test_whatever_is_lost_doubled_or_shuffled_each_letter_comes_once_and_in_order(chance, count):
    def carried(letters):
        mangled = [each for each in letters for _ in range(chance.randint(0, 2))]
        return chance.sample(mangled, len(mangled))

    a, b, came = ReliableChannel("a", "b"), ReliableChannel("b", "a"), []
    for number in range(count):
        a.send(letter(number), now := 1 + number / 4)
        came += exchange(a, b, now, carried)
    for second in range(20, 30):
        came += exchange(a, b, second)
    assert came == [str(number) for number in range(count)]
    assert [each.force for each in a.due("[]", 99)] == ["greeting"]


def test_letters_go_on_after_either_end_is_restarted():
    a, b = ReliableChannel("a", "b"), ReliableChannel("b", "a")
    a.send(letter("first"), 1)
    assert exchange(a, b, 1) == ["first"]
    a.send(letter("to a new receiver"), 2)
    assert exchange(a, b := ReliableChannel("b", "a"), 2) == ["to a new receiver"]
    (a := ReliableChannel("a", "b")).send(letter("from a new sender"), 3)
    assert exchange(a, b, 3) == ["from a new sender"]


def test_its_limits_are_named():
    a = ReliableChannel("a", "b")
    assert "longer than" in a.send(letter("x" * (MAX_LENGTH + 1)), 1)
    assert not any(a.send(letter(number), 1) for number in range(MAX_WAITING))
    assert "waiting already" in a.send(letter("one more"), 1)
