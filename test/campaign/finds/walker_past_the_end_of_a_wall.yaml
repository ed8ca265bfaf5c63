format: 1
site:
  bounds:
  - [-7.8, -7.8]
  - [7.8, 7.8]
  places:
    shed: {x: -3.68, y: 6.56}
    gate: {x: 3.92, y: 5.13}
    well: {x: -3.01, y: 1.8}
  forbidden:
  - name: area 1
    polygon:
    - [5.67, 1.64]
    - [3.29, 3.62]
    - [2.53, 1.31]
    - [3.17, 0.74]
    - [4.07, 0.63]
  - name: area 2
    circle: {x: 5.27, y: -5.56, radius: 0.75}
  - name: area 3
    circle: {x: 7.02, y: -5.65, radius: 0.65}
seed: 91817
start: {yaw: 1.77}
obstacles:
- {x: 3.96, y: 0.87, length: 2.72, width: 0.2, yaw: 0.86}
- {x: 1.9, y: -1.68, length: 1.14, width: 1.66, yaw: 1.77}
- {x: -4.2, y: -5.45, length: 0.34, width: 1.34, yaw: 1.76, until: 11.45}
- {x: -1.68, y: -4.05, length: 1.48, width: 1.99, yaw: 1.62}
script:
- {say: 'Go to 4.52, 6.49'}
timeout: 364.0
traffic:
- name: car_1
  length: 0.45
  width: 0.45
  speed: 0.99
  start: 0.0
  path:
  - [8.25, 1.05]
  - [-8.25, 7.07]
- name: car_2
  length: 1.4
  width: 0.9
  speed: 1.13
  start: 1.85
  path:
  - [9.2, 1.8]
  - [-9.2, 9.14]
