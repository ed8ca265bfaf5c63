format: 1
site:
  bounds:
  - [-4.9, -4.9]
  - [4.9, 4.9]
  places:
    shed: {x: 0.42, y: 1.19}
    gate: {x: -2.48, y: 2.96}
    well: {x: 2.24, y: 1.0}
  forbidden:
  - name: area 1
    circle: {x: 1.28, y: -4.37, radius: 1.4}
  - name: area 2
    circle: {x: -1.26, y: 4.19, radius: 0.97}
  - name: area 3
    circle: {x: 4.32, y: -3.97, radius: 0.21}
  - name: area 4
    polygon:
    - [-0.88, -2.43]
    - [-0.3, -1.57]
    - [-2.11, -2.09]
    - [-2.88, -2.37]
    - [-2.31, -2.97]
    - [-2.29, -5.0]
    - [-1.2, -3.71]
    - [-0.77, -3.13]
  - name: area 5
    circle: {x: -4.23, y: -0.16, radius: 0.48}
seed: 82418
start: {yaw: -2.01}
obstacles:
- {x: -3.1, y: -1.38, length: 5.17, width: 0.2, yaw: 2.49}
- {x: -4.71, y: -1.76, length: 1.46, width: 0.49, yaw: -2.53}
- {x: -3.27, y: 2.33, length: 0.46, width: 1.81, yaw: -0.56, until: 10.83}
script:
- {say: 'Move to (1.54, 0.43)'}
- {say: 'Move to (-3.1, 2.48)'}
- {say: 'Move to (-0.51, 2.25)'}
- {at: 8.11, fault: kill, for: 0.83, node: gate}
timeout: 477.0
