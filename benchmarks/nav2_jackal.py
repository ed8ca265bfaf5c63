"""Nav2's parameters for BARN's Jackal, as changes to those of test/support/nav2.py."""

from true_tracks import JACKAL, LENGTH, WIDTH

CRITICS = ("Constraint", "Cost", "Goal", "GoalAngle", "PathAlign", "PathFollow", "PathAngle", "PreferForward")
INFLATION = {"plugin": "nav2_costmap_2d::InflationLayer", "inflation_radius": 0.7, "cost_scaling_factor": 3.0}
SPEED = 1.3  # enough for a full score; at 1.6 m/s it did worse on the tuning worlds
# Nav2's default controller, with nav2_bringup's critics and batch. Its noise and its reach grow with the speed.
MPPI = {
    "plugin": "nav2_mppi_controller::MPPIController",
    "batch_size": 2000,
    "vx_max": SPEED,
    "vx_std": 0.4 * SPEED,
    "wz_max": JACKAL["max_angular"],
    "ax_max": JACKAL["linear_acceleration"],
    "ax_min": -JACKAL["linear_acceleration"],
    "az_max": JACKAL["angular_acceleration"],
    "prune_distance": 3.4 * SPEED,
    "critics": [f"{name}Critic" for name in CRITICS],
    "CostCritic": {"consider_footprint": True},
}


def changes() -> dict:
    """Both costmaps are in the map's frame, since the given pose does not skid as odometry does."""
    corners = [[along * LENGTH / 2, across * WIDTH / 2] for along, across in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
    scan = {"topic": "/scan", "data_type": "LaserScan", "clearing": True, "inf_is_valid": True}
    scan |= {"max_obstacle_height": 2.0, "obstacle_max_range": 6.0, "raytrace_max_range": 6.5}
    costmap = {
        "global_frame": "map",
        "footprint": str(corners),
        "resolution": 0.05,
        "obstacles": {"plugin": "nav2_costmap_2d::ObstacleLayer", "observation_sources": "scan", "scan": scan},
        "inflation": INFLATION,
    }
    return {
        "global_costmap": costmap
        | {"origin_x": -7.0, "origin_y": -2.0, "width": 10, "height": 18, "update_frequency": 5.0},
        "local_costmap": costmap | {"width": 8, "height": 8, "update_frequency": 10.0},
        "controller_server": {"controller_frequency": 20.0, "FollowPath": MPPI},
        "behavior_server": {"local_frame": "map"},
    }
