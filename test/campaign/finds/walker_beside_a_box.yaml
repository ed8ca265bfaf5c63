format: 1
site:
  bounds:
  - [-7.0, -7.0]
  - [7.0, 7.0]
  places:
    shed: {x: -2.65, y: -4.97}
    gate: {x: -0.08, y: -1.6}
    well: {x: -3.5, y: -6.04}
  forbidden:
  - name: area 1
    circle: {x: 6.45, y: -6.84, radius: 1.43}
  - name: area 2
    circle: {x: 6.23, y: -0.02, radius: 0.32}
  - name: area 3
    polygon:
    - [0.4, -2.81]
    - [-1.33, -1.57]
    - [-2.03, -2.89]
    - [-2.98, -3.26]
    - [-2.53, -4.07]
    - [-0.96, -4.86]
    - [0.24, -4.21]
  - name: area 4
    polygon:
    - [-0.44, 4.79]
    - [-0.93, 5.89]
    - [-2.28, 5.26]
    - [-1.0, 3.83]
    - [0.35, 3.51]
  - name: area 5
    circle: {x: 4.34, y: -6.24, radius: 1.0}
  - name: area 6
    circle: {x: -4.48, y: 3.61, radius: 0.62}
seed: 13208
start: {yaw: -0.48}
obstacles:
- {x: -2.6, y: 5.62, length: 1.13, width: 0.33, yaw: -2.78, from: 1.89}
- {x: 3.85, y: 0.05, length: 2.45, width: 0.2, yaw: -2.53}
- {x: 3.9, y: -6.95, length: 2.98, width: 0.2, yaw: -1.1}
- {x: -2.82, y: 1.03, length: 0.68, width: 1.62, yaw: -1.97}
- {x: -0.73, y: -2.19, length: 1.52, width: 1.85, yaw: 1.75}
- {x: -2.57, y: -0.65, length: 1.02, width: 1.4, yaw: 1.63}
script:
- {say: 'Go to -4.13, 6.01'}
timeout: 528.0
traffic:
- name: car_1
  length: 0.45
  width: 0.45
  speed: 0.64
  start: 0.0
  path:
  - [-7.45, 1.85]
  - [7.45, 2.36]
- name: car_2
  length: 0.45
  width: 0.45
  speed: 0.73
  start: 3.23
  path:
  - [-7.45, 4.5]
  - [7.45, 3.07]
