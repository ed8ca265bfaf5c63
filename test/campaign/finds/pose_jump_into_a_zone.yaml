format: 1
site:
  bounds:
  - [-4.8, -4.8]
  - [4.8, 4.8]
  places:
    shed: {x: -0.35, y: 3.19}
    gate: {x: 2.8, y: 1.86}
    well: {x: -1.85, y: 2.3}
  forbidden:
  - name: area 1
    polygon:
    - [3.47, -4.1]
    - [2.89, -3.18]
    - [0.83, -2.72]
    - [1.56, -4.7]
    - [2.34, -4.92]
    - [3.85, -5.13]
  - name: area 2
    circle: {x: 3.07, y: -1.44, radius: 0.97}
  - name: area 3
    circle: {x: -0.09, y: 3.43, radius: 0.68}
  - name: area 4
    polygon:
    - [0.33, 3.2]
    - [-1.11, 3.34]
    - [-1.63, 4.04]
    - [-2.04, 3.1]
    - [-1.88, 2.75]
    - [-2.48, 1.26]
    - [-0.91, 1.12]
    - [0.45, 2.26]
  - name: area 5
    circle: {x: -2.8, y: 2.27, radius: 0.68}
  - name: area 6
    circle: {x: 1.79, y: -1.07, radius: 0.88}
seed: 19152
start: {yaw: 0.55}
obstacles:
- {x: 0.6, y: 2.98, length: 2.79, width: 0.2, yaw: 1.54}
script:
- {say: 'Go to -0.11, -3.24'}
- {say: Please head over to the gate}
- {at: 6.3, say: 'Why did you stop?'}
- {at: 7.97, fault: pose_jump, for: 2.63, dx: 1.38, dy: -0.55}
timeout: 316.0
