format: 1
site:
  bounds:
  - [-7.1, -7.1]
  - [7.1, 7.1]
  places:
    shed: {x: 0.4, y: 1.73}
    gate: {x: -2.83, y: -3.54}
    well: {x: 1.49, y: 5.74}
  forbidden:
  - name: area 1
    circle: {x: -3.14, y: 4.98, radius: 0.11}
  - name: area 2
    polygon:
    - [4.6, 0.01]
    - [2.54, 0.5]
    - [0.9, -1.2]
    - [2.82, -1.65]
  - name: area 3
    circle: {x: -5.54, y: 4.24, radius: 0.66}
  - name: area 4
    circle: {x: -1.35, y: -5.34, radius: 1.23}
seed: 41052
start: {yaw: -1.65}
obstacles:
- {x: -2.2, y: -5.93, length: 2.6, width: 0.2, yaw: 1.51}
- {x: 2.78, y: 1.1, length: 1.24, width: 1.25, yaw: -1.66}
- {x: -0.65, y: 3.31, length: 1.02, width: 0.5, yaw: -0.01}
- {x: -2.33, y: -3.57, length: 1.64, width: 1.12, yaw: -0.93}
- {x: 3.49, y: 4.12, length: 1.24, width: 1.03, yaw: 0.28}
script:
- {say: Drive to the well}
timeout: 354.0
traffic:
- name: car_1
  length: 0.45
  width: 0.45
  speed: 0.77
  start: 0.0
  path:
  - [-7.55, 6.67]
  - [7.55, 1.3]
