format: 1
site:
  bounds:
  - [-5.6, -5.6]
  - [5.6, 5.6]
  places:
    shed: {x: 4.66, y: -1.59}
    gate: {x: -4.59, y: -0.21}
    well: {x: -0.88, y: -1.76}
  forbidden:
  - name: area 1
    circle: {x: 0.85, y: -5.06, radius: 1.25}
  - name: area 2
    circle: {x: -4.74, y: -1.16, radius: 1.28}
  - name: area 3
    polygon:
    - [2.41, -3.09]
    - [0.82, -4.04]
    - [0.55, -6.15]
    - [3.2, -6.08]
seed: 74243
start: {yaw: -1.43}
obstacles:
- {x: 5.52, y: -1.94, length: 3.09, width: 0.2, yaw: -1.17, from: 1.84, until: 10.18}
- {x: -0.62, y: 4.59, length: 1.39, width: 1.53, yaw: -1.97}
- {x: 5.34, y: 2.91, length: 0.41, width: 0.53, yaw: -1.96}
- {x: -3.53, y: 3.15, length: 2.12, width: 0.2, yaw: 3.1}
- {x: 0.29, y: 1.68, length: 5.79, width: 0.2, yaw: -0.91}
script:
- {say: Please head over to the shed}
- {goal: 'goto(-1.7, 2.13)'}
- {at: 6.3, say: 'What are you doing?'}
timeout: 330.0
traffic:
- name: car_1
  length: 0.45
  width: 0.45
  speed: 1.26
  start: 0.0
  path:
  - [5.17, 6.05]
  - [1.5, -6.05]
