from musher.base.settings import Settings, is_plugin_file


def test_a_plugin_is_a_file_by_its_suffix_and_otherwise_a_module():
    assert [is_plugin_file(each) for each in ("arm.py", "steps.YAML", "my_robot.arm")] == [True, True, False]


def test_a_robot_has_a_camera_in_gazebo_and_elsewhere_only_if_its_profile_names_one():
    cases = [(False, "gazebo"), (False, "embedded"), (True, "embedded")]
    assert [Settings(camera=named).in_simulator(sim).camera for named, sim in cases] == [True, False, True]
