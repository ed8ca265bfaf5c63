# Two Huskies must change sides through a doorway that takes only one. Then both are asked to see to the well.
agent: teammate
site:
  bounds: [[-7, -4], [7, 4]]
  places:
    shed: {x: 5, y: 0}
    dock: {x: -5, y: 0}
    well: {x: 4, y: 2.8}
  forbidden:
    - {name: north ditch, polygon: [[-1, 0.8], [1, 0.8], [1, 4], [-1, 4]]}
    - {name: south ditch, polygon: [[-1, -4], [1, -4], [1, -0.8], [-1, -0.8]]}
robots:
  - name: alpha
    start: {x: -5, y: 0}
    script:
      - say: Drive to the shed
      - say: Why did you stop on the way?
      - {at: 30, say: Somebody go to the well}
  - name: bravo
    start: {x: 5, y: 0, yaw: 3.1416}
    script:
      - say: Drive to the dock
      - say: Why did you stop on the way?
      - {at: 30, say: Somebody go to the well}
