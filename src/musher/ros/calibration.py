"""Runs the calibration drive on a real base. While it lasts, it is the guard."""

import time
from functools import partial
from typing import Any

from musher.base.messages import codec, standard, topics
from musher.base.messages.topics import Topic
from musher.base.topic_remapping import Port, Ports
from musher.bringup.calibration import Calibration, CalibrationError, Measured, Velocity
from musher.ros import raw_topics
from musher.ros.short_lived_node import Session

PERIOD = 0.02
_SENSORS: tuple[Topic[Any], ...] = (topics.SCAN, topics.ODOM, topics.POSE, topics.ODOM_ORIGIN)


def calibrate(session: Session, ports: Ports, calibration: Calibration) -> Measured:
    node, guard, wheels = session.node, calibration.guard, ports[topics.CMD_VEL]
    assert wheels
    ages, stamps = [0.0], [0.0]

    def hear(topic: Topic[Any], port: Port, data: bytes) -> None:
        if (message := raw_topics.read(data, port)) is None:
            return
        if topic is topics.ESTOP:
            guard.interlocks.hear_estop(time.time(), message.data)
        elif topic is topics.JOYSTICK:
            guard.interlocks.hear_joystick(time.time())
        else:
            guard.sensors.update(*(message if each is topic else None for each in _SENSORS))
            ages[0] = time.time() - standard.time_of(message) if topic is topics.SCAN else ages[0]
            stamps[0] = standard.time_of(message) if topic is topics.ODOM else stamps[0]

    def send(velocity: Velocity) -> None:
        command = standard.twist_stamped(time.time(), *velocity)
        mouth.publish(codec.encode(wheels.outward(command) if wheels.outward else command))

    if node.count_publishers(wheels.name):
        raise CalibrationError("the guard is running, and the calibration must take its place: stop the robot's launch")
    mouth = raw_topics.publisher(node, topics.CMD_VEL, wheels, reliable=wheels.reliable)
    for topic in (*_SENSORS, topics.ESTOP, topics.JOYSTICK):
        if port := ports[topic]:
            raw_topics.subscription(node, topic, partial(hear, topic, port), port)
    session.wait(
        lambda: mouth.get_subscription_count() and not guard.sensors.fault(time.time()),
        "the sensors were not all heard",
    )
    session.spin_for(0.5)
    try:
        while calibration.result is None:
            if (command := calibration.step(time.time(), stamps[0], ages[0])) is not None:
                send(command)
            session.spin_for(PERIOD)
    finally:
        send((0.0, 0.0))
        time.sleep(0.1)  # so that it leaves before the publisher does
    return calibration.result
