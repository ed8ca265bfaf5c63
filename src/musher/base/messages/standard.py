"""ROS's standard messages, as the plain classes of `rosbags`, with planar constructors and readers."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rosbags.typesys.stores import ros2_jazzy as jazzy

from musher.base.messages.world import GeoPoint, Pose2D

BatteryState = jazzy.sensor_msgs__msg__BatteryState
Bool = jazzy.std_msgs__msg__Bool
Diagnostics = jazzy.diagnostic_msgs__msg__DiagnosticArray
DiagnosticStatus = jazzy.diagnostic_msgs__msg__DiagnosticStatus
Empty = jazzy.std_msgs__msg__Empty
KeyValue = jazzy.diagnostic_msgs__msg__KeyValue
Clock = jazzy.rosgraph_msgs__msg__Clock
CompressedImage = jazzy.sensor_msgs__msg__CompressedImage
Float64 = jazzy.std_msgs__msg__Float64
Header = jazzy.std_msgs__msg__Header
Image = jazzy.sensor_msgs__msg__Image
Imu = jazzy.sensor_msgs__msg__Imu
NavSatFix = jazzy.sensor_msgs__msg__NavSatFix
NavSatStatus = jazzy.sensor_msgs__msg__NavSatStatus
LaserScan = jazzy.sensor_msgs__msg__LaserScan
OccupancyGrid = jazzy.nav_msgs__msg__OccupancyGrid
Odometry = jazzy.nav_msgs__msg__Odometry
Path = jazzy.nav_msgs__msg__Path
PointCloud2 = jazzy.sensor_msgs__msg__PointCloud2
PointField = jazzy.sensor_msgs__msg__PointField
PoseEstimate = jazzy.geometry_msgs__msg__PoseWithCovarianceStamped
TFMessage = jazzy.tf2_msgs__msg__TFMessage
Time = jazzy.builtin_interfaces__msg__Time
Transform = jazzy.geometry_msgs__msg__TransformStamped
Twist = jazzy.geometry_msgs__msg__Twist
TwistStamped = jazzy.geometry_msgs__msg__TwistStamped
_PoseWithCovariance = jazzy.geometry_msgs__msg__PoseWithCovariance
_Quaternion = jazzy.geometry_msgs__msg__Quaternion
_Vector = jazzy.geometry_msgs__msg__Vector3

QUATERNION_TOLERANCE = 0.05  # on its length; one that was typed with two decimals passes
CLICK_DEVIATION = (0.5, 0.26)  # the metres and radians that RViz states for a pose that was set by hand
_UNKNOWN_COVARIANCE = np.zeros(36)


def stamp(time: float) -> Time:
    """Seconds as ROS's time."""
    return Time(*divmod(round(time * 1e9), 10**9))


def header(time: float, frame: str) -> Header:
    """A header with this time and frame."""
    return Header(stamp(time), frame)


def time_of(message: object) -> float:
    """When a message says that it was true, or 0 if it does not say."""
    head = getattr(message, "header", None)
    if head is not None:
        return float(head.stamp.sec + head.stamp.nanosec / 1e9)
    return float(getattr(getattr(message, "percepts", message), "time", 0.0))


def twist(linear: float, angular: float) -> Twist:
    """A velocity forward and about the vertical."""
    return Twist(_Vector(linear, 0.0, 0.0), _Vector(0.0, 0.0, angular))


def twist_stamped(time: float, linear: float, angular: float) -> TwistStamped:
    """The same in `base_link`, with a time."""
    return TwistStamped(header(time, "base_link"), twist(linear, angular))


def odometry(time: float, frame: str, pose: Pose2D, linear: float, angular: float) -> Odometry:
    """Odometry in the plane, with no covariance."""
    velocity = jazzy.geometry_msgs__msg__TwistWithCovariance(twist(linear, angular), _UNKNOWN_COVARIANCE)
    return Odometry(header(time, frame), "base_link", _placed(pose, _UNKNOWN_COVARIANCE), velocity)


def occupancy_grid(time: float, frame: str, corner: Pose2D, cell: float, cells: NDArray[np.int8]) -> OccupancyGrid:
    """`cells` has its rows from the bottom, and `corner` is where the first cell begins."""
    height, width = cells.shape
    info = jazzy.nav_msgs__msg__MapMetaData(stamp(time), cell, width, height, _placed(corner, _UNKNOWN_COVARIANCE).pose)
    return OccupancyGrid(header(time, frame), info, cells.ravel())


def pose_estimate(time: float, pose: Pose2D, deviation: float, yaw_deviation: float) -> PoseEstimate:
    """A pose in `map`, with standard deviations in metres and radians."""
    covariance = np.zeros(36)
    covariance[0] = covariance[7] = deviation**2
    covariance[35] = yaw_deviation**2
    return PoseEstimate(header(time, "map"), _placed(pose, covariance))


def first_pose(pose: Pose2D, within: float) -> PoseEstimate:
    """For `initialpose`, good to `within` metres at three deviations. The heading is as rough, in RViz's proportion."""
    metres, radians = CLICK_DEVIATION
    deviation = within / 3
    return pose_estimate(0.0, pose, deviation, min(deviation / metres, 1.0) * radians)


def nav_sat_fix(time: float, at: GeoPoint | None, deviation: float) -> NavSatFix:
    """With its standard deviation in metres. With no point, it says that there is no fix."""
    status = NavSatStatus.STATUS_GBAS_FIX if at else NavSatStatus.STATUS_NO_FIX
    at = at or GeoPoint(math.nan, math.nan)
    covariance = np.diag([deviation**2] * 3).ravel()
    known = NavSatFix.COVARIANCE_TYPE_DIAGONAL_KNOWN
    told: Any = NavSatStatus(status, NavSatStatus.SERVICE_GPS)  # rosbags annotates the fix with an older type
    return NavSatFix(header(time, "gps"), told, at.latitude, at.longitude, 0.0, covariance, known)


def imu(time: float, yaw: float, deviation: float) -> Imu:
    """Only an orientation, with the standard deviation of its yaw."""
    still = _Vector(0.0, 0.0, 0.0)
    unknown = np.array([-1.0, *[0.0] * 8])
    covariance = np.diag([deviation**2] * 3).ravel()
    return Imu(header(time, "base_link"), _quaternion(yaw), covariance, still, unknown, still, unknown)


def heading_of(message: Imu) -> float:
    """Its yaw; or NaN, if it has no orientation."""
    if message.orientation_covariance[0] < 0:
        return math.nan
    return _yaw(message.orientation)


def transform(
    time: float, parent: str, child: str, pose: Pose2D, height: float = 0.0, *, upside_down: bool = False
) -> Transform:
    """The child frame at `pose` in its parent."""
    rotation = _quaternion(pose.yaw)
    if upside_down:
        rotation = _Quaternion(rotation.w, rotation.z, 0.0, 0.0)
    shift = jazzy.geometry_msgs__msg__Transform(_Vector(pose.x, pose.y, height), rotation)
    return Transform(header(time, parent), child, shift)


def without_rotation(placed: _PoseWithCovariance) -> _PoseWithCovariance:
    """As a driver sends it that never sets the quaternion."""
    pose = jazzy.geometry_msgs__msg__Pose(placed.pose.position, _Quaternion(0.0, 0.0, 0.0, 0.0))
    return _PoseWithCovariance(pose, placed.covariance)


def pose_of(message: Odometry | PoseEstimate) -> Pose2D:
    """The pose in the plane. Its yaw is NaN if the quaternion is no rotation."""
    position = message.pose.pose.position
    return Pose2D(position.x, position.y, _yaw(message.pose.pose.orientation))


def shift_of(message: Transform) -> Pose2D:
    """A transform's child as a pose in its parent."""
    return Pose2D(message.transform.translation.x, message.transform.translation.y, _yaw(message.transform.rotation))


def frame_name(frame_id: str) -> str:
    """Without the slash or the robot's prefix that some drivers put before it."""
    return frame_id.rpartition("/")[2]


def velocity_of(message: Odometry) -> tuple[float, float]:
    """Linear and angular."""
    return message.twist.twist.linear.x, message.twist.twist.angular.z


def _yaw(q: _Quaternion) -> float:
    """NaN for four numbers that are no rotation, such as the zeros of a driver that never set them."""
    if not abs(math.hypot(q.x, q.y, q.z, q.w) - 1) < QUATERNION_TOLERANCE:
        return math.nan
    return math.atan2(2 * (q.w * q.z + q.x * q.y), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z)


def _quaternion(yaw: float) -> _Quaternion:
    return _Quaternion(0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2))


def _placed(pose: Pose2D, covariance: np.ndarray[tuple[int], np.dtype[np.float64]]) -> _PoseWithCovariance:
    position = jazzy.geometry_msgs__msg__Point(pose.x, pose.y, 0.0)
    return _PoseWithCovariance(jazzy.geometry_msgs__msg__Pose(position, _quaternion(pose.yaw)), covariance)
