# The agent's own mission, with no script. The battery runs low on the way, and a doorway is shut for a while.
agent: patrol
site:
  bounds: [[-3, -4], [10, 6]]
  places:
    dock: {x: 0, y: 0}
    gate: {x: 8, y: 0}
    well: {x: 1, y: 4}
  forbidden:
    - {name: pit, circle: {x: 2, y: 2, radius: 0.5}}
obstacles:
  - {x: 5, y: 3.5, length: 0.2, width: 5}
  - {x: 5, y: -2.5, length: 0.2, width: 3}
  - {x: 5, y: 0, length: 0.2, width: 2, until: 12}
battery: {charge: 60, range: 40, recharge: 10}
