"""A node does not take what the recorder may have missed."""

from musher.base.messages import topics
from musher.ros.late_sensors import LateSensors


def test_a_sensor_that_is_there_from_the_start_is_heard_at_once():
    assert LateSensors(10.0).sift([(topics.SCAN, 1)], 11.0) == [(topics.SCAN, 1)]


def test_of_a_late_bases_first_seconds_only_the_last_message_is_taken():
    sensors = LateSensors(0.0)
    assert sensors.sift([(topics.SCAN, 1), (topics.POSE, 1)], 5.0) == []
    assert sensors.sift([(topics.SCAN, 2)], 8.4) == []
    assert sensors.sift([(topics.SCAN, 3)], 8.5) == [(topics.SCAN, 2), (topics.POSE, 1), (topics.SCAN, 3)]
    assert sensors.sift([(topics.POSE, 2)], 60.0) == [(topics.POSE, 2)]


def test_a_localisers_first_pose_is_not_held_for_coming_late():
    assert LateSensors(0.0).sift([(topics.POSE, 1)], 60.0) == [(topics.POSE, 1)]


def test_a_stop_is_never_held():
    halts = [(topics.ESTOP, True), (topics.STOPS, 1), (topics.JOYSTICK, 1)]
    assert LateSensors(0.0).sift([(topics.SCAN, 1), *halts], 5.0) == halts
