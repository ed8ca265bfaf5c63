# Planning always sees the world, since it is the one layer that can find a way round an obstacle.
format: 1
thinking: weigh
priorities:
  emergency_brake: 10
  evade: 7
  yield: 6
  slow_down: 5
  wait: 4
  follow_route: 3
  keep_lane: 2
suppressors:
  - {name: reflex_first, when: obstacle_close, layers: planning}
