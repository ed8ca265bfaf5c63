"""When a piece of traffic is in the world."""

from musher.base.messages.simulation import Car


def test_a_car_is_there_from_when_it_appears_until_it_vanishes():
    car = Car("walker", 0.4, 0.4, appears=2.0, vanishes=5.0)
    assert [car.present(time) for time in (1.9, 2.0, 4.9, 5.0)] == [False, True, True, False]


def test_a_car_with_no_times_is_always_there():
    assert all(Car("van", 2.0, 1.0).present(time) for time in (0.0, 1e6))
