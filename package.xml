<?xml version="1.0"?>
<package format="3">
  <name>musher_ros</name>
  <version>0.1.0</version>
  <description>Command a mobile robot in plain words: the model proposes, the agent decides, the guard has the last word.</description>
  <maintainer email="maintainers@musher.invalid">The Musher developers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>

  <depend>action_msgs</depend>

  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <!-- Nav2 is optional: only `navigator: nav2` and the two launch files that start it need nav2_bringup. -->
  <exec_depend>nav_msgs</exec_depend>
  <!-- The rest of requirements.txt comes from pip: rosdep has no key for most of it, or one that is too old. -->
  <exec_depend version_gte="3.9.1">python3-aiohttp</exec_depend>
  <exec_depend version_gte="4.12.3">python3-bs4</exec_depend>
  <exec_depend version_gte="3.6.3">python3-matplotlib</exec_depend>
  <exec_depend version_gte="1.26.4">python3-numpy</exec_depend>
  <exec_depend version_gte="10.2">python3-pil</exec_depend>
  <exec_depend version_gte="0.17.21">python3-ruamel.yaml</exec_depend>
  <exec_depend version_gte="1.11.4">python3-scipy</exec_depend>
  <exec_depend version_gte="2.0.3">python3-shapely</exec_depend>
  <exec_depend version_gte="6.0.1">python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>ros_gz_bridge</exec_depend>
  <exec_depend>ros_gz_sim</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <test_depend>launch_testing</test_depend>
  <test_depend>launch_testing_ament_cmake</test_depend>
  <test_depend>python3-pytest</test_depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
