# The ball's place is unknown, and it is seen only from within 2 m. MUSHER_MODEL, if set, proposes each step.
agent: seeker
learning: "on"
timeout: 900
site:
  bounds: [[-5, -5], [9, 7]]
  places:
    gate: {x: 3, y: -2}
    shed: {x: 6, y: 3}
    well: {x: -2, y: 4}
  forbidden:
    - {name: pit, circle: {x: 4.5, y: 0.5, radius: 0.5}}
things:
  ball: {x: 5, y: 4.2}
script:
  - say: Find the ball
