cmake_minimum_required(VERSION 3.20)
project(musher_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)

file(GLOB interface_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/interfaces" interfaces/*/*)
list(TRANSFORM interface_files PREPEND "${PROJECT_SOURCE_DIR}/interfaces:")
rosidl_generate_interfaces(${PROJECT_NAME} ${interface_files})

option(MUSHER_UNITY_BUILD "Compile most type supports as one file each, which shortens the build" OFF)
if(MUSHER_UNITY_BUILD)
  foreach(support c cpp fastrtps_c fastrtps_cpp)
    set_target_properties(${PROJECT_NAME}__rosidl_typesupport_${support} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endforeach()
endif()

# The generated interfaces take the name musher_ros, so the Python code needs another.
ament_python_install_package(musher PACKAGE_DIR src/musher)

foreach(node language camera model author agent perception gate reactive planning modeling adviser bbc pbc cc search
    nav2 guard localiser recorder console player base bench stagehand director bridge)
  install(PROGRAMS scripts/node DESTINATION lib/${PROJECT_NAME} RENAME ${node})
endforeach()
install(PROGRAMS scripts/musher DESTINATION bin)
install(DIRECTORY config interfaces launch worlds DESTINATION share/${PROJECT_NAME})
install(FILES requirements.txt DESTINATION share/${PROJECT_NAME})

if(BUILD_TESTING)
  find_package(launch_testing_ament_cmake QUIET)
  if(launch_testing_ament_cmake_FOUND)
    add_launch_test(test/launch/test_simulations.py TIMEOUT 3600)
    add_launch_test(test/launch/test_robot_launch.py TIMEOUT 600)
    add_launch_test(test/launch/test_guard_launch.py TIMEOUT 600)
    add_launch_test(test/launch/test_sim_time_launch.py TIMEOUT 600)
    add_launch_test(test/launch/test_replay_launch.py TIMEOUT 600)
    find_package(nav2_bringup QUIET)
    if(nav2_bringup_FOUND)
      add_launch_test(test/launch/test_guard_nav2_launch.py TIMEOUT 600)
      add_launch_test(test/launch/test_robot_nav2_launch.py TIMEOUT 600)
    endif()
  else()
    # The package builds without it, but `colcon test` must not pass for want of tests.
    add_test(NAME launch_testing_is_installed COMMAND "${CMAKE_COMMAND}" -E echo
      "launch_testing_ament_cmake was not found: install it, then run colcon build --cmake-force-configure")
    set_tests_properties(launch_testing_is_installed PROPERTIES WILL_FAIL ON)
  endif()
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
