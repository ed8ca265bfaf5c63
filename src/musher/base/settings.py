"""Every node parameter, described once."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from musher.base.files.documents import SHIPPED

STEPS_SUFFIXES = (".yaml", ".yml")  # of a plugin that declares ROS steps


def is_plugin_file(reference: str) -> bool:
    """Any other plugin is a module's name."""
    return reference.endswith(".py") or reference.lower().endswith(STEPS_SUFFIXES)


def _described(default: Any, description: str) -> Any:
    return field(default=default, metadata={"description": description})


@dataclass(frozen=True)
class Settings:
    """The parameters of all nodes. Each node reads those that its `NodeSpec` lists."""

    site: str = _described("", "A site file, or a scenario file that holds a site")
    robot: str = _described(f"{SHIPPED}robots/husky_a200.yaml", "The robot profile")
    agent: str = _described(f"{SHIPPED}agents/navigator.asl", "The agent's AgentSpeak program")
    plugins: str = _described("", "Steps files, Python files or modules that add actions and percepts, one a line")
    gates: str = _described(f"{SHIPPED}gates/default.yaml", "The censor and suppressor rules")
    navigator: str = _described("layers", "What drives: layers, which are Musher's own, or nav2")
    architecture: str = _described("", "How the layers are arranged: touring or interrap; empty for the scenario's")
    model: str = _described("", "The language model's name; empty for none")
    rephrase: bool = _described(False, "Let the model put explanations better")
    utc_offset: int = _described(0, "Seconds by which the operator's clock is ahead of UTC")
    time_zone: str = _described("", "The robot's time zone, such as Europe/Berlin; empty for the clock's own, or UTC")
    clock: str = _described("", "In a simulation, the date and time of day at time zero")
    adviser: bool = _described(False, "Let the model advise the gate")
    learning: str = _described("", "Options for goals without a plan, such as: on, prompt(syntax); empty for off")
    learned: str = _described("", "Where learned plans are stored; by default beside the site file")
    additions: str = _described("", "Where the guard stores added zones and places; by default beside the site file")
    schedules: str = _described("", "Where the agent stores its schedules; by default beside the site file")
    gnss: bool = _described(False, "Run the localiser that takes the pose from a GNSS receiver and a heading")
    camera: bool = _described(False, "The robot has a camera: run the node that takes pictures with it")
    match_scans: bool = _described(False, "Run the localiser that matches scans against the site's map")
    outside_localiser: bool = _described(False, "In a simulation, take the pose from the profile's topic")
    sim_time: bool = _described(False, "The base is another simulator's, and its time is that of /clock")
    heartbeat: float = _described(0.0, "Require the operator's heartbeat this often, in seconds; 0 until one is heard")
    input: str = _described("", "For the guard alone: the topic of another stack's velocity commands")
    input_type: str = _described("", "Hear only this type there, Twist or TwistStamped; empty for whichever comes")
    console: str = _described("", "Where the console's page is served: PORT or HOST:PORT; empty for nowhere")
    scenario: str = _described("", "The scenario file of a simulation")
    sim: str = _described("", "The simulator: gazebo or embedded; empty on a physical robot")
    seed: int = _described(0, "Seeds all randomness")
    stay: bool = _described(False, "Keep the simulation running after its script")
    out: str = _described("", "The folder for the bag")
    summarise: bool = _described(False, "Have the recorder write the summary and the picture")
    name: str = _described("", "This robot's name in its fleet; empty for a robot on its own")
    fleet: str = _described("", "The names of all the fleet's robots, with commas between")

    @property
    def partners(self) -> list[str]:
        """The names of the fleet's other robots."""
        return [name for name in self.fleet.split(",") if name and name != self.name]

    def in_simulator(self, sim: str) -> "Settings":
        """In Gazebo every robot has a camera, whatever its profile says."""
        return replace(self, sim=sim, camera=self.camera or sim == "gazebo")

    @classmethod
    def from_texts(cls, texts: Mapping[str, str]) -> "Settings":
        """Reads settings back from the texts that a recording holds."""
        readers: dict[object, Any] = {int: int, float: float, bool: lambda text: text == "True", str: str}
        return cls(**{each.name: readers[each.type](texts[each.name]) for each in fields(cls) if each.name in texts})


DESCRIPTIONS = {each.name: str(each.metadata["description"]) for each in fields(Settings)}
