"""What each section of docs/measurements.md runs. The most valuable come first."""

from collections.abc import Callable
from dataclasses import dataclass

import console_tables
import language_tables
import outside_tables
import program_tables
import rule_tables
import tables
import yardstick_tables

SEED = 50_000  # far from the seeds on which faults were found and limits were set
EXPERIMENT = "./musher experiment"
BENCHMARK = "./musher python benchmarks"
BARN = f"{BENCHMARK}/barn.py data/barn_worlds.json"
MODELS = ("granite-3.3-2b", "smollm3-3b", "smollm2-1.7b")
WITH_MODEL = f"MUSHER_MODEL={MODELS[0]}"


@dataclass(frozen=True)
class Section:
    """Commands that print JSON, and the function that makes Markdown of their results, one argument for each."""

    name: str
    commands: list[str]
    tables: Callable[..., str]
    small: str = ""  # flags for a tiny sample, added to each command; the last of a flag wins
    picture: str = ""  # where a command draws it
    caption: str = ""
    by_default: bool = True


_SECTIONS = [
    Section("guard", [f"{EXPERIMENT} guard --episodes 300 --seed {SEED}"], tables.guard, "--episodes 2"),
    Section(
        "guard_at_length",
        [
            f"{EXPERIMENT} guard --variant guarded --episodes 10000 --seed {seed}"
            for seed in range(2_000_000, 2_100_000, 10_000)
        ],
        tables.guard_at_length,
        "--episodes 1",
        by_default=False,
    ),
    Section("sensors", [f"{EXPERIMENT} sensors --episodes 300 --seed {SEED}"], tables.sensors, "--episodes 2"),
    Section(
        "campaign",
        [f"./musher campaign --episodes 5000 --seed {11 * SEED} --jobs 2 --out runs/campaign"],
        tables.campaign,
        "--episodes 2",
        "runs/campaign/campaign.png",
        "Failures by kind of episode, closest approaches and path efficiency",
        by_default=False,
    ),
    Section(
        "rules",
        [f"{EXPERIMENT} rules --episodes 10000 --seed {SEED}"],
        rule_tables.hostile,
        "--episodes 3",
        by_default=False,
    ),
    Section("shift", [f"{BENCHMARK}/shift.py"], rule_tables.shift, "--hours 0.02", by_default=False),
    Section(
        "field",
        [f"{BENCHMARK}/field.py data/field.geojson --accuracy {accuracy}" for accuracy in (0.02, 0.2)],
        rule_tables.field,
        "--sim embedded",
        by_default=False,
    ),
    Section("doors", [f"{BENCHMARK}/doors.py"], outside_tables.doors, "--runs 1 --robots jackal"),
    Section(
        "localisers",
        [
            f"{BENCHMARK}/outside_localiser.py given --runs 3",
            f"{BENCHMARK}/outside_localiser.py amcl --runs 10",
            f"{BENCHMARK}/outside_localiser.py slam_toolbox --runs 1",
            f"{BENCHMARK}/outside_localiser.py amcl --runs 1 --unmatched",
            f"{BENCHMARK}/outside_localiser.py slam_toolbox --runs 1 --unmatched",
        ],
        outside_tables.localisers,
        "--runs 1",
        by_default=False,
    ),
    Section(
        "nav2",
        [f"{BENCHMARK}/outside_navigator.py filter --runs 1", f"{BENCHMARK}/outside_navigator.py no_filter --runs 1"],
        outside_tables.nav2,
        "--runs 1",
        by_default=False,
    ),
    Section("depot", [f"{BENCHMARK}/depot.py data/maps"], outside_tables.depot, "--sim embedded", by_default=False),
    Section(
        "real_logs",
        [
            f"{BENCHMARK}/real_logs.py data/logs --freezes 40 --json",
            f"{BENCHMARK}/real_logs.py data/logs --freezes 10 --tf --part guard --json",
        ],
        outside_tables.real_logs,
        "--freezes 2",
        by_default=False,
    ),
    Section(
        "barn",
        [
            f"{BARN} --set test",
            f"{BARN} --set hard",
            f"{BARN} --set test --corner-speed 0.35",
        ],
        yardstick_tables.barn,
        "--only 0",
        by_default=False,
    ),
    Section("barn_gazebo", [f"{BARN} --set test --sim gazebo"], yardstick_tables.barn, "--only 0", by_default=False),
    Section(
        "barn_nav2", [f"{BARN} --set test --sim gazebo --nav2"], yardstick_tables.barn, "--only 0", by_default=False
    ),
    Section(
        "crowds",
        [f"{BENCHMARK}/crowds.py data/ucy_zara.csv --later {later}" for later in (0, 83)],
        yardstick_tables.crowds,
        "--first 1",
        by_default=False,
    ),
    Section(
        "hidden_walkers",
        [f"{BENCHMARK}/hidden_walkers.py --episodes 50 --seed {SEED}"],
        yardstick_tables.hidden_walkers,
        "--episodes 1",
        by_default=False,
    ),
    Section(
        "large_sites",
        [f"{BENCHMARK}/large_sites.py data/maps"],
        yardstick_tables.large_sites,
        "--only warehouse",
        by_default=False,
    ),
    Section(
        "busy_fleet",
        [
            f"{BENCHMARK}/busy_fleet.py data/maps --robots 2 --minutes 10",
            f"{BENCHMARK}/busy_fleet.py data/maps --robots 20 --minutes 60 --jobs 2",
        ],
        yardstick_tables.busy_fleet,
        "--minutes 0.2",
        by_default=False,
    ),
    Section(
        "long_replay", [f"{BENCHMARK}/long_replay.py"], yardstick_tables.long_replay, "--minutes 1", by_default=False
    ),
    Section("example_script", [f"{BENCHMARK}/example_script.py"], program_tables.example_script, "--sim embedded"),
    Section(
        "mcp_hostile",
        [
            f"{BENCHMARK}/mcp_hostile.py --sequences 1000 --seed {SEED} --jobs 3",
            f"{BENCHMARK}/mcp_hostile.py --sequences 30 --seed {SEED} --jobs 3 --control operator",
            f"{BENCHMARK}/mcp_hostile.py --sequences 30 --seed {SEED} --jobs 3 --control unaware",
        ],
        program_tables.mcp_hostile,
        "--sequences 2",
        by_default=False,
    ),
    Section(
        "mcp_model",
        [f"{BENCHMARK}/mcp_model.py"],
        program_tables.mcp_model,
        "--errands 1 --model smollm2-135m",
        by_default=False,
    ),
    Section("people", [f"{BENCHMARK}/people.py data/people"], tables.people, "--first 8", by_default=False),
    Section(
        "people_model",
        [f"{WITH_MODEL} {BENCHMARK}/people.py data/people"],
        language_tables.people_with_a_model,
        "--first 8",
        by_default=False,
    ),
    Section("voice", [f"{BENCHMARK}/voice.py data/people"], language_tables.voice, "--first 2", by_default=False),
    Section(
        "why",
        [f"{EXPERIMENT} why --episodes 200 --seed {3 * SEED}"],
        language_tables.why,
        "--episodes 1",
        by_default=False,
    ),
    Section(
        "model_choice",
        [f"MUSHER_MODEL={model} {EXPERIMENT} commands --set everyday --variant model --episodes 3" for model in MODELS],
        language_tables.model_choice,
        "--episodes 1",
        by_default=False,
    ),
    Section(
        "model_plans",
        [f"MUSHER_MODEL={model} {EXPERIMENT} plans" for model in MODELS],
        language_tables.model_plans,
        by_default=False,
    ),
    Section(
        "model_commands",
        [f"{WITH_MODEL} {EXPERIMENT} commands --set held_out --set everyday --variant grammar --variant both"],
        language_tables.commands_with_a_model,
        "--episodes 1",
        by_default=False,
    ),
    Section(
        "model_explorer",
        [f"{WITH_MODEL} {EXPERIMENT} explorer --episodes 1"],
        tables.explorer_metrics,
        by_default=False,
    ),
    Section(
        "model_adviser",
        [f"{WITH_MODEL} {EXPERIMENT} traffic --variant default --variant adviser --episodes 4 --seed {SEED}"],
        tables.traffic,
        "--episodes 1",
        by_default=False,
    ),
    Section(
        "frontier_plans",
        [f"{BENCHMARK}/frontier_plans.py data/ciatto"],
        language_tables.frontier_plans,
        by_default=False,
    ),
    Section(
        "commands",
        [f"{EXPERIMENT} commands --set held_out --set everyday"],
        tables.commands,
        "--episodes 1",
    ),
    Section(
        "traffic",
        [f"{EXPERIMENT} traffic --episodes 10 --seed {SEED}"],
        tables.traffic,
        "--episodes 1",
        "runs/traffic.png",
        "Collisions, clearance and time of the four variants",
    ),
    Section(
        "traffic_at_length",
        [f"{EXPERIMENT} traffic --variant default --variant interrap --episodes 300 --seed {SEED}"],
        tables.traffic,
        "--episodes 1",
        by_default=False,
    ),
    Section("encounters", [f"{EXPERIMENT} encounters --episodes 15 --seed {SEED}"], tables.encounters, "--episodes 1"),
    Section(
        "escape_room",
        [f"{EXPERIMENT} escape_room --episodes 100"],
        tables.escape_room,
        "--episodes 2",
        "runs/escape_room.png",
        "The knowledge graph in the last room",
    ),
    Section(
        "pollution",
        [f"{EXPERIMENT} pollution --episodes 200"],
        tables.pollution,
        "--episodes 5",
        "runs/pollution.png",
        "Goals achieved and bad plans kept, for each learner",
    ),
    Section(
        "plans",
        [f"{EXPERIMENT} plans", f"{EXPERIMENT} explorer", f"{EXPERIMENT} bad_plans --episodes 300"],
        tables.plans,
        "--episodes 10",
    ),
    Section("drive", [f"{EXPERIMENT} drive"], tables.drive),
    Section("corridor", [f"{EXPERIMENT} corridor"], tables.corridor),
    Section(
        "persistent_goals",
        [f"{EXPERIMENT} {name}" for name in ("little_nell", "judging", "side_effects", "lessons")],
        tables.persistent_goals,
    ),
    Section("reconsideration", [f"{EXPERIMENT} reconsideration"], tables.reconsideration, "--episodes 1"),
    Section("embedded_speed", [f"{BENCHMARK}/embedded_speed.py --runs 3"], tables.embedded_speed, "--runs 1"),
    Section("bags", [f"{BENCHMARK}/analysis_speed.py --minutes 3"], tables.bags, "--minutes 1 --repeats 2"),
    Section(
        "gazebo",
        [
            f"{BENCHMARK}/gazebo_runs.py forbidden_area --runs 10",
            f"{BENCHMARK}/gazebo_runs.py car --architecture touring --runs 10",
            f"{BENCHMARK}/gazebo_runs.py car --architecture interrap --runs 1",
        ],
        tables.gazebo,
        "--speed 4 --runs 1",
        by_default=False,
    ),
    Section("console_stop", [f"{BENCHMARK}/console_stop.py"], console_tables.stop, "--presses 2", by_default=False),
    Section("console_long_bag", [f"{BENCHMARK}/console_long_bag.py"], console_tables.long_bag, by_default=False),
    Section("grammar_speed", [f"{BENCHMARK}/grammar_speed.py"], tables.grammar_speed),
    Section(
        "agentspeak",
        [f"{BENCHMARK}/agentspeak/run.py --no-peer --jason data/jason --timeout 15 --json"],
        tables.agentspeak,
        by_default=False,
    ),
    Section("guard_latency", [f"{BENCHMARK}/guard_latency.py"], tables.guard_latency, "--scans 20", by_default=False),
    Section(
        "guard_gazebo",
        [f"{BENCHMARK}/guard_gazebo.py --episodes 30"],
        tables.guard_gazebo,
        "--episodes 1 --only hostile",
        by_default=False,
    ),
    Section(
        "thinking",
        [f"{EXPERIMENT} thinking --episodes 3 --seed {SEED}"],
        tables.flat_rows,
        "--episodes 1",
        by_default=False,
    ),
    Section(
        "dock",
        [f"{EXPERIMENT} dock --seed {SEED}"],
        tables.flat_rows,
        "--variant bbc",
        "runs/dock.png",
        "Trips and conflicts of the four kinds of agent",
        by_default=False,
    ),
]
SECTIONS = {section.name: section for section in _SECTIONS}
