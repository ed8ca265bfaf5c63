# The gates of the classic TouringMachines drive. `musher check` shows their blind spot: with an obstacle and a car
# together, they switch off the one layer that could go round.
format: 1
priorities:
  emergency_brake: 10
  evade: 7
  yield: 6
  slow_down: 5
  wait: 4
  follow_route: 3
  keep_lane: 2
censors:
  - {name: no_planning_in_danger, when: [obstacle_close, complex_conflict], layers: planning}
suppressors:
  - {name: reflex_first, when: obstacle_close, layers: [planning, modeling]}
  - {name: no_route_in_conflict, when: complex_conflict, layers: planning}
