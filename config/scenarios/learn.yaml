# An errand for which the Husky has no plan. It gets one from MUSHER_MODEL or the symbolic planner, and then reuses it.
agent: inspector
learning: "on"
timeout: 900
site:
  bounds: [[-4, -4], [8, 6]]
  places:
    dock: {x: 0, y: 0}
    shed: {x: 4, y: 3}
  forbidden:
    - {name: pit, circle: {x: 2, y: 1.5, radius: 0.5}}
script:
  - say: Inspect the shed
  - goal: forget_checks
  - say: Inspect the shed
