# Model-written and model-labelled commands for `musher experiment commands`. Written before the grammar and the prompt, and never tuned on.
format: 1
scenarios:
  - name: "lambing season"
    site:
      bounds: [[-13, -13], [15, 15]]
      places: {"lambing pen": {x: 6, y: 7}, "farmhouse": {x: -7, y: 3}, "silo": {x: 8, y: -5}}
      forbidden: [{name: "sheep dip", circle: {x: -4, y: -7, radius: 1.2}}]
    commands:
      - {say: "Drive down to the silo please", means: [{place: "silo"}]}
      - {say: "can you head across to the lambing pen now", means: [{place: "lambing pen"}]}
      - {say: "move three metres to the south", means: [{shift: [0, -3]}]}
      - {say: "remember this position as feeder", means: [{remember: "feeder"}]}
      - {say: "next go to -4, -7", means: [{to: [-4, -7]}]}
      - {say: "how come you can't go there?", means: "question"}
      - {say: "ok, to the farmhouse then", means: [{place: "farmhouse"}]}
      - {say: "hang on", means: "pause"}
      - {say: "continue please", means: "resume"}
      - {say: "go to the silo if the gate is open", means: "nothing"}
      - {say: "Go to the feeder, followed by the silo.", means: [{place: "feeder"}, {place: "silo"}]}
      - {say: "head back to your second waypoint", means: [{waypoint: 2}]}

  - name: "mechatronics class"
    site:
      bounds: [[-8, -8], [9, 9]]
      places: {"whiteboard": {x: 0, y: 6}, "printer": {x: -5, y: -3}, "tool cabinet": {x: 6, y: 4}}
      forbidden: [{name: "cable tray", circle: {x: 4, y: -5, radius: 0.7}}]
    commands:
      - {say: "drive forwards 2 meters", means: [{forward: 2}]}
      - {say: "turn 60 degrees to the left", means: [{turn: 60}]}
      - {say: "reverse by 40cm", means: [{forward: -0.4}]}
      - {say: "what are your coordinates", means: "question"}
      - {say: "move to x = -2.5, y = 3", means: [{to: [-2.5, 3]}]}
      - {say: "stop moving", means: "stop"}
      - {say: "go to the printer then turn around", means: [{place: "printer"}, {turn: 180}]}
      - {say: "can you do my homework", means: "nothing"}
      - {say: "keep clear of (-5, 6), radius 1 m", means: [{avoid: [-5, 6, 1]}]}
      - {say: "go to the point halfway between the whiteboard and the tool cabinet", means: [{halfway: ["whiteboard", "tool cabinet"]}]}
      - {say: "go back to your initial position", means: [{start: true}]}

  - name: "quarry readings"
    site:
      bounds: [[-18, -14], [18, 14]]
      places: {"weighbridge": {x: -10, y: 2}, "crusher": {x: 9, y: 8}, "gravel heap": {x: 4, y: -8}}
      forbidden: [{name: "sump", circle: {x: 12, y: -3, radius: 2}}]
    commands:
      - {say: "Proceed to point (5, 2).", means: [{to: [5, 2]}]}
      - {say: "Continue to the crusher.", means: [{place: "crusher"}]}
      - {say: "Move 11 m south and then 3 m east.", means: [{shift: [0, -11]}, {shift: [3, 0]}]}
      - {say: "What is blocking that move?", means: "question"}
      - {say: "Remove the restriction around the sump.", means: "nothing"}
      - {say: "Go to the weighbridge via the gravel heap.", means: [{place: "gravel heap"}, {place: "weighbridge"}]}
      - {say: "Lower your speed.", means: "slower"}
      - {say: "Face due north.", means: [{face: 90}]}
      - {say: "Move ahead six feet.", means: [{forward: 1.8288}]}
      - {say: "How far have you driven today?", means: "question"}
      - {say: "Return to the previous waypoint.", means: [{waypoint: -2}]}

  - name: "community allotments"
    site:
      bounds: [[-11, -11], [11, 13]]
      places: {"greenhouse": {x: 5, y: 8}, "water butt": {x: -4, y: 6}, "tool store": {x: -6, y: -4}}
      forbidden: [{name: "frog pond", circle: {x: 6, y: -5, radius: 1.5}}]
    commands:
      - {say: "Hello there, could you go over to the tool store?", means: [{place: "tool store"}]}
      - {say: "Lovely. Now take this to the greenhouse.", means: [{place: "greenhouse"}]}
      - {say: "please don't go to the water butt", means: "nothing"}
      - {say: "go west two and a half metres", means: [{shift: [-2.5, 0]}]}
      - {say: "Let's call this place the bean patch", means: [{remember: "bean patch"}]}
      - {say: "Do not come within 1.5 metres of 0, -7", means: [{avoid: [0, -7, 1.5]}]}
      - {say: "please drive to 0.5, -7", means: [{to: [0.5, -7]}]}
      - {say: "forget that last command", means: "cancel"}
      - {say: "do two rounds of the water butt and the bean patch", means: [{place: "water butt"}, {place: "bean patch"}, {place: "water butt"}, {place: "bean patch"}]}
      - {say: "Whereabouts are you now?", means: "question"}
      - {say: "take me back to the very first waypoint", means: [{waypoint: 1}]}

  - name: "airfield apron"
    site:
      bounds: [[-15, -10], [20, 12]]
      places: {"hangar": {x: -9, y: 5}, "windsock": {x: 14, y: 7}, "control tower": {x: 3, y: -6}}
      forbidden: [{name: "helipad", circle: {x: 13, y: -4, radius: 3}}]
    commands:
      - {say: "hangar pls", means: [{place: "hangar"}]}
      - {say: "turn and face south", means: [{face: -90}]}
      - {say: "straight on 4m", means: [{forward: 4}]}
      - {say: "go 1.5m left", means: [{left: 1.5}]}
      - {say: "stop right there!", means: "stop"}
      - {say: "why have you stopped", means: "question"}
      - {say: "move to 5, 25", means: [{to: [5, 25]}]}
      - {say: "go to the terminal", means: "nothing"}
      - {say: "first the control tower, then the windsock, finally the hangar", means: [{place: "control tower"}, {place: "windsock"}, {place: "hangar"}]}
      - {say: "which waypoint was the second one?", means: "question"}
      - {say: "drive to waypoint four", means: [{waypoint: 4}]}

  - name: "fish hatchery"
    site:
      bounds: [[-12, -12], [12, 12]]
      places: {"pump house": {x: 7, y: -2}, "cold room": {x: -5, y: -6}, "jetty": {x: -3, y: 8}}
      forbidden: [{name: "open tank", circle: {x: 6, y: 7, radius: 2}}]
    commands:
      - {say: "I'd like you to go to the pump house", means: [{place: "pump house"}]}
      - {say: "go to two, minus five", means: [{to: [2, -5]}]}
      - {say: "save this spot as net rack", means: [{remember: "net rack"}]}
      - {say: "What if I told you to drive to 6, 7?", means: "question"}
      - {say: "head on up to the jetty", means: [{place: "jetty"}]}
      - {say: "go more slowly", means: "slower"}
      - {say: "make a quarter turn to the right", means: [{turn: -90}]}
      - {say: "put it over by the thing", means: "nothing"}
      - {say: "Add a keep-out zone of radius 2 m centred on -8, 2", means: [{avoid: [-8, 2, 2]}]}
      - {say: "go to the cold room and then back to the net rack", means: [{place: "cold room"}, {place: "net rack"}]}
      - {say: "how much charge do you have left?", means: "question"}
      - {say: "come back to where you first started", means: [{start: true}]}

  - name: "sports ground"
    site:
      bounds: [[-16, -12], [16, 12]]
      places: {"pavilion": {x: -10, y: -6}, "scoreboard": {x: 10, y: -6}, "practice nets": {x: 8, y: 7}}
      forbidden: [{name: "new turf", circle: {x: 0, y: 5, radius: 2}}]
    commands:
      - {say: "head north 5 metres", means: [{shift: [0, 5]}]}
      - {say: "is something in the way?", means: "question"}
      - {say: "get to the practice nets", means: [{place: "practice nets"}]}
      - {say: "Pause please", means: "pause"}
      - {say: "alright, carry on now", means: "resume"}
      - {say: "drive to the middle between the pavilion and the scoreboard", means: [{halfway: ["pavilion", "scoreboard"]}]}
      - {say: "double your speed limit", means: "nothing"}
      - {say: "turn left ninety degrees and drive one metre", means: [{turn: 90}, {forward: 1}]}
      - {say: "go to location -6, 1", means: [{to: [-6, 1]}]}
      - {say: "I don't want you to go to the scoreboard yet", means: "nothing"}
      - {say: "time to go to the pavilion", means: [{place: "pavilion"}]}

  - name: "recycling depot"
    site:
      bounds: [[-10, -12], [14, 12]]
      places: {"baler": {x: 8, y: 5}, "bottle bank": {x: -5, y: 7}, "kiosk": {x: -4, y: -5}}
      forbidden: [{name: "compactor", circle: {x: 8, y: -7, radius: 1.5}}]
    commands:
      - {say: "Send the robot to the bottle bank", means: [{place: "bottle bank"}]}
      - {say: "move to the baler", means: [{place: "baler"}]}
      - {say: "back off 80 centimeters", means: [{forward: -0.8}]}
      - {say: "kiosk and then 8, -7", means: [{place: "kiosk"}, {to: [8, -7]}]}
      - {say: "tell me where the forbidden zones are", means: "question"}
      - {say: "cancel the current goal", means: "cancel"}
      - {say: "the area within 50 cm of 2, 9 is off limits", means: [{avoid: [2, 9, 0.5]}]}
      - {say: "drive to (3, -1.5), then face west", means: [{to: [3, -1.5]}, {face: 180}]}
      - {say: "order me a sandwich", means: "nothing"}
      - {say: "go back to the first place you went to", means: [{waypoint: 1}]}
      - {say: "did you get there ok?", means: "question"}
