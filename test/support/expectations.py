"""What the shipped scenarios must come to, in either simulator and under either launcher."""

import math
import re


def assert_at(command, x, y, within=0.25):
    assert math.dist((command["pose"]["x"], command["pose"]["y"]), (x, y)) <= within, command


def assert_forbidden_area(result):
    refusal, answer, *trips = result["commands"]
    assert (result["zone_entries"], result["collisions"], result["timed_out"]) == (0, 0, False)
    assert result["min_zone_clearance"] > 0.05
    assert (refusal["outcome"], refusal["goals"], refusal["by"]) == ("refused", ["goto(2,2)"], "grammar")
    assert refusal["reply"] == "(2, 2) is inside the forbidden area pit."
    assert_at(refusal, 0, 0, within=0.01)
    assert answer["outcome"] == "answered"
    assert "pit" in answer["reply"]
    assert "@refuse_forbidden at navigator.asl:" in answer["reply"]
    for trip, destination in zip(trips, [(4, 4), (6, -1), (4, 4), (0, 0)], strict=True):
        assert trip["outcome"] == "achieved", trip
        assert_at(trip, *destination)


def assert_car(result):
    trip, now, on_the_way = result["commands"]
    assert (result["zone_entries"], result["collisions"], result["timed_out"]) == (0, 0, False)
    assert trip["outcome"] == "achieved"
    assert_at(trip, 30, 0)
    assert "an obstacle at (6." in now["reply"]
    assert re.search(r"\(the (\w+ layer's \w+ rule|BBC's \w+ behaviour)\)", now["reply"])
    for cause in ("an obstacle at (6.", "was oncoming", "was crossing from the right"):
        assert cause in on_the_way["reply"]
    assert re.search("modeling layer's yield rule|PBC's yield plan|CC's joint plan", on_the_way["reply"])


def assert_learn(result):
    first, _, second = result["commands"]
    assert (result["zone_entries"], result["collisions"], result["timed_out"]) == (0, 0, False)
    for trip in (first, second):
        assert (trip["outcome"], trip["reply"]) == ("achieved", 'I have achieved inspect("shed"), by learned plan 1.')
        assert_at(trip, 0, 0, within=0.35)


def assert_search(result):
    (search,) = result["commands"]
    assert (result["zone_entries"], result["collisions"], result["timed_out"]) == (0, 0, False)
    assert (search["outcome"], search["reply"]) == ("achieved", "I have found the ball at (5, 4.2).")


def assert_two_huskies(result):
    alpha, bravo = result["robots"]["alpha"], result["robots"]["bravo"]
    for own in (alpha, bravo):
        assert (own["zone_entries"], own["collisions"], own["timed_out"]) == (0, 0, False)
    assert [each["outcome"] for each in alpha["commands"]] == ["achieved", "answered", "achieved"]
    assert_at(alpha["commands"][0], 5, 0)
    assert_at(alpha["commands"][2], 4, 2.8)
    trip, _, shared = bravo["commands"]
    assert trip["outcome"] == "achieved"
    assert_at(trip, -5, 0)
    assert (shared["outcome"], shared["reply"]) == ("cancelled", 'Alpha has taken on goto("well").')
    assert_at(shared, -5, 0, within=0.5)
    # They are equally far from the gap, so either may go first.
    made_way = [
        f"I had to make way for {other} (the CC's joint plan with another robot)" in own["commands"][1]["reply"]
        for own, other in ((alpha, "bravo"), (bravo, "alpha"))
    ]
    assert sorted(made_way) == [False, True]
