"""Hosts the camera's node, and subscribes to the camera only while a picture is wanted."""

from dataclasses import replace
from typing import cast

from musher.perception.camera import CameraNode
from musher.ros import raw_topics
from musher.ros.component_host import Host


class CameraHost(Host):
    """A stream of frames is too heavy to hear, and to drop, all day."""

    def poll(self) -> None:
        """Begins or ends the subscriptions that are made on demand."""
        super().poll()
        is_listening = cast(CameraNode, self.stepper.component).is_listening
        subscribed = [source for source in self.sources if source[0] in self.spec.on_demand]
        if is_listening and not subscribed:
            self._subscribe()
        elif not is_listening:
            for source in subscribed:
                self.sources.remove(source)
                self.node.destroy_subscription(source[2])

    def _subscribe(self) -> None:
        for topic, port in self.ports.of(self.spec.on_demand).items():
            # A frame is many packets, and best effort loses all of it with any one.
            found = self.node.get_publishers_info_by_topic(self.node.resolve_topic_name(port.name))
            if found and all(raw_topics.endpoint(each).reliable for each in found):
                port = replace(port, reliable=True)
            reader = raw_topics.subscription(self.node, topic, self.on_trigger(topic), port, depth=1)
            self.sources.append((topic, port, reader))
