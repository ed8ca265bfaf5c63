format: 1
site:
  bounds:
  - [-4.7, -4.7]
  - [4.7, 4.7]
  places:
    shed: {x: 0.82, y: 0.35}
    gate: {x: 3.59, y: -3.57}
    well: {x: -2.64, y: 0.07}
  forbidden: []
seed: 21823
start: {yaw: 2.59}
obstacles:
- {x: 1.09, y: -3.1, length: 1.25, width: 0.92, yaw: -1.24, from: 0.64}
- {x: 1.28, y: -4.42, length: 1.92, width: 1.92, yaw: -1.22}
- {x: -2.77, y: -0.27, length: 0.52, width: 1.75, yaw: 0.37, until: 14.41}
- {x: -1.72, y: -2.41, length: 1.41, width: 1.49, yaw: -3.11, until: 14.21}
script:
- {say: 'Go to -4.23, 2.21'}
- {say: Go to the well}
timeout: 316.0
