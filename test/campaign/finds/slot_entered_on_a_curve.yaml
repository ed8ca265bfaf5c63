format: 1
site:
  bounds:
  - [-4.9, -4.9]
  - [4.9, 4.9]
  places:
    shed: {x: -2.69, y: 3.04}
    gate: {x: 1.62, y: -1.83}
    well: {x: -2.83, y: -0.28}
  forbidden:
  - name: area 1
    circle: {x: 2.72, y: -0.82, radius: 1.21}
  - name: area 4
    polygon:
    - [5.93, 3.65]
    - [3.87, 5.36]
    - [3.33, 4.56]
    - [3.54, 3.16]
    - [2.8, 1.31]
    - [4.59, 0.91]
    - [5.84, 2.15]
  - name: area 5
    circle: {x: -0.77, y: -2.61, radius: 1.21}
seed: 17917
start: {yaw: 1.84}
obstacles:
- {x: -1.91, y: 4.3, length: 1.7, width: 1.65, yaw: 0.18}
- {x: -0.38, y: 2.28, length: 1.89, width: 1.39, yaw: 1.14}
- {x: -2.42, y: 1.5, length: 1.44, width: 0.4, yaw: -1.02}
- {x: 0.2, y: -2.43, length: 0.9, width: 0.39, yaw: -2.25}
- {x: 3.47, y: -3.74, length: 0.91, width: 1.68, yaw: 0.33}
- {x: 3.23, y: 4.11, length: 0.46, width: 1.84, yaw: 3.02, until: 5.52}
script:
- {say: 'Move to (4.24, -2.05)'}
- {goal: 'goto(-3.71, -1.9)'}
timeout: 318.0
traffic:
- name: car_1
  length: 1.65
  width: 0.82
  speed: 0.61
  start: 0.0
  path:
  - [1.92, -6.55]
  - [1.83, 6.55]
