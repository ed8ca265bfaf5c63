"""A new node's shared-memory port is removed, as Fast DDS may do itself after another process has crashed."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from musher.base.child_processes import start_node, stop
from musher.base.messages import codec, topics
from musher.base.messages.control import Stop
from musher.base.settings import Settings
from musher.recording.bag.reader import BagReader
from musher.ros import lost_ports
from musher.sim.gazebo.startup_files import write_parameters
from musher.sim.gazebo.supervisor import isolated
from musher.sim.run_registry import Registration
from support.cli import ENVIRONMENT, wait_for

pytest.importorskip("rclpy")
from rclpy.duration import Duration

from musher.ros import raw_topics, short_lived_node
from musher.ros.short_lived_node import ShortLivedNode


@pytest.fixture
def domain(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path))
    with closing(Registration("test", str(tmp_path))) as registration:
        yield registration.listing.domain


def remove_port_for_topics(ports):
    """A node's lower port is the one for the names of nodes, which all domains number alike."""
    port = max(ports, key=lambda port: (len(port), port))
    Path(port).unlink()
    return port


@pytest.mark.parametrize("with_its_lock", [False, True])
def test_a_recorder_that_loses_its_port_starts_again_and_records(tmp_path, domain, with_its_lock):
    parameters = write_parameters(Settings(out=str(tmp_path)))
    recorder = start_node("recorder", parameters, ENVIRONMENT | isolated(domain), tmp_path)
    try:
        wait_for((tmp_path / "bag" / "bag_0.mcap").exists, "the bag")
        port = remove_port_for_topics(lost_ports.listening_ports(recorder.process.pid))
        if with_its_lock:
            Path(f"{port}_el").unlink()
        wait_for((tmp_path / "bag" / "bag_1.mcap").exists, "the recorder to start again")
        with ShortLivedNode(domain, "") as operator:
            publisher = raw_topics.publisher(operator.node, topics.STOPS)
            operator.wait(
                lambda: publisher.get_subscription_count() == 2, "the recorder's two readers were not found", 60
            )
            publisher.publish(codec.encode(Stop(0.0, source="the test")))
            assert publisher.wait_for_all_acked(Duration(seconds=60))
    finally:
        stop([recorder], grace=60)
    assert [each.decode().source for each in BagReader(tmp_path) if each.topic is topics.STOPS] == ["the test"]
    assert "lost its shared-memory port" in recorder.log.read_text()


def test_a_command_whose_port_is_lost_at_once_takes_another(domain, monkeypatch):
    before, real, opened = lost_ports.listening_ports(), short_lived_node.Node, []

    def losing_the_first(*arguments, **options):
        earlier = lost_ports.listening_ports()
        node = real(*arguments, **options)
        opened.append(lost_ports.listening_ports() - earlier)
        if len(opened) == 1:
            remove_port_for_topics(opened[0])
        return node

    monkeypatch.setattr(short_lived_node, "Node", losing_the_first)
    with ShortLivedNode(domain, ""):
        assert lost_ports.listening_ports() - before == opened[-1]
        assert not opened[0] & opened[-1]
        assert all(map(os.path.exists, opened[-1]))


def test_a_port_that_the_process_no_longer_holds_is_lost(domain):
    before = lost_ports.listening_ports()
    with ShortLivedNode(domain, ""):
        ports = lost_ports.listening_ports() - before
        assert ports
        assert not lost_ports.lost_among(ports)
    assert lost_ports.lost_among(ports) == ports


@pytest.mark.parametrize(
    ("lost_during", "noticed_at"),
    [([(2, 99)], 5.0), ([(2, 4.5)], None), ([(2, 4), (5, 7)], None), ([(2, 4), (40, 99)], 43.0)],
    ids=["for good", "while it is renewed", "renewed twice", "long after the start"],
)
def test_only_a_port_that_stays_lost_counts(tmp_path, monkeypatch, lost_during, noticed_at):
    port = tmp_path / "port"
    monkeypatch.setattr(lost_ports, "listening_ports", lambda: {str(port)} if port.exists() else set())
    port.touch()
    watch, noticed = lost_ports.PortWatch(), []
    for now in (tick / 4 for tick in range(200)):
        if any(began <= now < ended for began, ended in lost_during):
            port.unlink(missing_ok=True)
        else:
            port.touch()
        if watch.is_port_lost(now):
            noticed.append(now)
    assert next(iter(noticed), None) == noticed_at
