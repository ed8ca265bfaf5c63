# Model-written and model-labelled commands for `musher experiment commands`. The grammar was written to these.
format: 1
scenarios:
  - name: "dairy yard"
    site:
      bounds: [[-12, -12], [14, 14]]
      places: {"dock": {x: 0, y: 0}, "milking parlour": {x: 7, y: 3}, "feed store": {x: -6, y: 5}, "trough": {x: 4, y: -6}}
      forbidden: [{name: "slurry pit", circle: {x: -5, y: -5, radius: 1.5}}]
    commands:
      - {say: "Go to the milking parlour.", means: [{place: "milking parlour"}]}
      - {say: "now the feed store please", means: [{place: "feed store"}]}
      - {say: "what's your current position?", means: "question"}
      - {say: "drive to -5, -5", means: [{to: [-5, -5]}]}
      - {say: "why won't you go there?", means: "question"}
      - {say: "head over to the trough", means: [{place: "trough"}]}
      - {say: "reverse 1 metre", means: [{forward: -1}]}
      - {say: "save this location as wash bay", means: [{remember: "wash bay"}]}
      - {say: "back to the first waypoint", means: [{waypoint: 1}]}
      - {say: "hold on a sec", means: "pause"}
      - {say: "ok keep going", means: "resume"}
      - {say: "do not drive to the feed store", means: "nothing"}
      - {say: "Could you return to the wash bay?", means: [{place: "wash bay"}]}

  - name: "robotics lab"
    site:
      bounds: [[-8, -8], [10, 10]]
      places: {"charger": {x: -2, y: 0}, "workbench": {x: 5, y: 5}, "door": {x: -5, y: 6}}
      forbidden: [{name: "camera rig", circle: {x: 6, y: -4, radius: 1}}]
    commands:
      - {say: "move forward 1.5 m", means: [{forward: 1.5}]}
      - {say: "rotate 90 degrees counterclockwise", means: [{turn: 90}]}
      - {say: "go ahead 200 cm", means: [{forward: 2}]}
      - {say: "turn right 45 deg", means: [{turn: -45}]}
      - {say: "which way are you facing", means: "question"}
      - {say: "navigate to (-3, 2.5)", means: [{to: [-3, 2.5]}]}
      - {say: "goto x: 2, y: -4", means: [{to: [2, -4]}]}
      - {say: "STOP!", means: "stop"}
      - {say: "return to waypoint 2", means: [{waypoint: 2}]}
      - {say: "increase your max speed to 3 m/s", means: "nothing"}
      - {say: "avoid everything within 0.8 m of (-5, -5)", means: [{avoid: [-5, -5, 0.8]}]}
      - {say: "workbench, then charger", means: [{place: "workbench"}, {place: "charger"}]}
      - {say: "How far is it to the door?", means: "question"}

  - name: "apple orchard"
    site:
      bounds: [[-15, -15], [18, 18]]
      places: {"barn": {x: -4, y: -3}, "cider press": {x: 8, y: 1}, "top row": {x: 2, y: 11}, "bins": {x: -8, y: 7}}
      forbidden: [{name: "beehives", circle: {x: 10, y: -8, radius: 2}}]
    commands:
      - {say: "Morning! Can you pop up to the top row for me?", means: [{place: "top row"}]}
      - {say: "go four metres west", means: [{shift: [-4, 0]}]}
      - {say: "call this spot the old tree", means: [{remember: "old tree"}]}
      - {say: "take these apples to the cider press", means: [{place: "cider press"}]}
      - {say: "bit slower please", means: "slower"}
      - {say: "if it starts raining go to the barn", means: "nothing"}
      - {say: "Go to the bins and after that the barn", means: [{place: "bins"}, {place: "barn"}]}
      - {say: "go back to the previous waypoint please", means: [{waypoint: -2}]}
      - {say: "where have you been so far?", means: "question"}
      - {say: "wait midway between the barn and the cider press", means: [{halfway: ["barn", "cider press"]}]}
      - {say: "go to the farm shop", means: "nothing"}
      - {say: "off to the old tree again", means: [{place: "old tree"}]}
      - {say: "That's us done, head back to where you began.", means: [{start: true}]}

  - name: "warehouse shift"
    site:
      bounds: [[-10, -10], [20, 14]]
      places: {"loading bay": {x: 14, y: 0}, "packing": {x: 5, y: 8}, "office": {x: -6, y: 6}, "returns desk": {x: -5, y: -5}}
      forbidden: [{name: "lift shaft", circle: {x: 8, y: -6, radius: 1.2}}]
    commands:
      - {say: "loading bay", means: [{place: "loading bay"}]}
      - {say: "face west", means: [{face: 180}]}
      - {say: "forward 10 feet", means: [{forward: 3.048}]}
      - {say: "go to 30, 2", means: [{to: [30, 2]}]}
      - {say: "what was wrong with that goal?", means: "question"}
      - {say: "go to 13, 2", means: [{to: [13, 2]}]}
      - {say: "cancel", means: "cancel"}
      - {say: "go between packing and the office two times, packing first and office last", means: [{place: "packing"}, {place: "office"}, {place: "packing"}, {place: "office"}]}
      - {say: "There's a spill at 0, -6. Keep 2 m away from it.", means: [{avoid: [0, -6, 2]}]}
      - {say: "proceed to the returns desk", means: [{place: "returns desk"}]}
      - {say: "battery level?", means: "question"}
      - {say: "move a bit that way", means: "nothing"}
      - {say: "3 meters east then 2 meters north", means: [{shift: [3, 0]}, {shift: [0, 2]}]}

  - name: "vineyard survey"
    site:
      bounds: [[-14, -14], [14, 16]]
      places: {"cellar": {x: -7, y: -2}, "weather mast": {x: 6, y: 10}, "south gate": {x: 1, y: -10}}
      forbidden: [{name: "well", circle: {x: 4, y: 0, radius: 1}}]
    commands:
      - {say: "drive straight ahead four meters", means: [{forward: 4}]}
      - {say: "Why didn't you move?", means: "question"}
      - {say: "just ignore the well zone", means: "nothing"}
      - {say: "turn to face north", means: [{face: 90}]}
      - {say: "advance five metres", means: [{forward: 5}]}
      - {say: "move 2 m to the right", means: [{left: -2}]}
      - {say: "Mark this as sample point", means: [{remember: "sample point"}]}
      - {say: "I need you at the weather mast", means: [{place: "weather mast"}]}
      - {say: "pause for a moment", means: "pause"}
      - {say: "resume", means: "resume"}
      - {say: "Please go to coordinates -4.5, 8", means: [{to: [-4.5, 8]}]}
      - {say: "visit the sample point, the cellar and the south gate", means: [{place: "sample point"}, {place: "cellar"}, {place: "south gate"}]}
      - {say: "go to the 3rd waypoint", means: [{waypoint: 3}]}

  - name: "campus quad"
    site:
      bounds: [[-16, -12], [16, 16]]
      places: {"library": {x: 9, y: 7}, "bike racks": {x: -9, y: 3}, "cafe": {x: 5, y: -7}}
      forbidden: [{name: "fountain", circle: {x: -2, y: 9, radius: 2}}]
    commands:
      - {say: "hey can u go to the library", means: [{place: "library"}]}
      - {say: "do a 180", means: [{turn: 180}]}
      - {say: "what places do you know?", means: "question"}
      - {say: "ok now go to the bike racks thanks", means: [{place: "bike racks"}]}
      - {say: "tell me a joke", means: "nothing"}
      - {say: "go to minus three, minus four", means: [{to: [-3, -4]}]}
      - {say: "whoa stop stop", means: "stop"}
      - {say: "back up half a metre", means: [{forward: -0.5}]}
      - {say: "would you be able to reach -2, 9 if I asked?", means: "question"}
      - {say: "go to the cafe and then face south", means: [{place: "cafe"}, {face: -90}]}
      - {say: "go to the midpoint of the library and the cafe", means: [{halfway: ["library", "cafe"]}]}
      - {say: "dont go within 3 m of 12, -8", means: [{avoid: [12, -8, 3]}]}
      - {say: "return to your starting point", means: [{start: true}]}

  - name: "building site"
    site:
      bounds: [[-12, -12], [16, 12]]
      places: {"site hut": {x: -7, y: -6}, "mixer": {x: 5, y: 4}, "brick pile": {x: 11, y: -5}, "skip": {x: -6, y: 7}}
      forbidden: [{name: "trench", circle: {x: 2, y: -7, radius: 1.5}}]
    commands:
      - {say: "get yourself over to the brick pile", means: [{place: "brick pile"}]}
      - {say: "bring it to the mixer", means: [{place: "mixer"}]}
      - {say: "too fast, slow it down", means: "slower"}
      - {say: "go to the skip, then 2, -7, then the site hut", means: [{place: "skip"}, {to: [2, -7]}, {place: "site hut"}]}
      - {say: "which areas are off limits?", means: "question"}
      - {say: "delete the trench zone", means: "nothing"}
      - {say: "Fine. Just go to the skip.", means: [{place: "skip"}]}
      - {say: "shift 150 cm south", means: [{shift: [0, -1.5]}]}
      - {say: "remember where you are now as drop off", means: [{remember: "drop off"}]}
      - {say: "go to the second place you visited", means: [{waypoint: 2}]}
      - {say: "never mind, cancel the job", means: "cancel"}
      - {say: "site hut first, then the drop off", means: [{place: "site hut"}, {place: "drop off"}]}

  - name: "plant nursery"
    site:
      bounds: [[-10, -10], [12, 12]]
      places: {"polytunnel": {x: 6, y: 6}, "potting bench": {x: -5, y: 4}, "compost": {x: -5, y: -6}, "tap": {x: 3, y: -3}}
      forbidden: [{name: "seed bed", circle: {x: 8, y: -6, radius: 1}}]
    commands:
      - {say: "Would you mind going to the potting bench?", means: [{place: "potting bench"}]}
      - {say: "Please turn left.", means: [{turn: 90}]}
      - {say: "Creep forward thirty centimetres, please.", means: [{forward: 0.3}]}
      - {say: "Are you at the potting bench yet?", means: "question"}
      - {say: "Go to the tap and then on to the polytunnel, thank you.", means: [{place: "tap"}, {place: "polytunnel"}]}
      - {say: "Please water the tomatoes.", means: "nothing"}
      - {say: "Please keep out of a one metre circle around 0, 9.", means: [{avoid: [0, 9, 1]}]}
      - {say: "Move to position (0, 9.5).", means: [{to: [0, 9.5]}]}
      - {say: "Can you explain why you refused?", means: "question"}
      - {say: "Make your way to the compost.", means: [{place: "compost"}]}
      - {say: "Please stop now.", means: "stop"}
      - {say: "Go back to the waypoint before this one.", means: [{waypoint: -2}]}

  - name: "solar farm inspection"
    site:
      bounds: [[-20, -15], [20, 15]]
      places: {"inverter": {x: 10, y: 4}, "east array": {x: 15, y: -6}, "west array": {x: -13, y: -6}, "van": {x: -3, y: 2}}
      forbidden: [{name: "transformer", circle: {x: 3, y: 10, radius: 2}}]
    commands:
      - {say: "x=6.5 y=-3", means: [{to: [6.5, -3]}]}
      - {say: "Inverter next", means: [{place: "inverter"}]}
      - {say: "point south", means: [{face: -90}]}
      - {say: "fwd 2.5m", means: [{forward: 2.5}]}
      - {say: "store current position as bad panel", means: [{remember: "bad panel"}]}
      - {say: "patrol the east array and the west array three times", means: [{place: "east array"}, {place: "west array"}, {place: "east array"}, {place: "west array"}, {place: "east array"}, {place: "west array"}]}
      - {say: "did you have to stop on the way?", means: "question"}
      - {say: "reduce speed", means: "slower"}
      - {say: "go to the van unless someone is in the way", means: "nothing"}
      - {say: "drive back to bad panel", means: [{place: "bad panel"}]}
      - {say: "go to the substation", means: "nothing"}
      - {say: "revisit waypoint number one", means: [{waypoint: 1}]}

  - name: "riding stables"
    site:
      bounds: [[-12, -12], [12, 12]]
      places: {"tack room": {x: -6, y: 2}, "paddock": {x: 7, y: 6}, "hay loft": {x: -2, y: -7}}
      forbidden: [{name: "muck heap", circle: {x: 7, y: -6, radius: 1.5}}]
    commands:
      - {say: "nip down to the hay loft would you", means: [{place: "hay loft"}]}
      - {say: "run this lot up to the paddock", means: [{place: "paddock"}]}
      - {say: "go 20 metres north", means: [{shift: [0, 20]}]}
      - {say: "what's the problem?", means: "question"}
      - {say: "sorry, I meant go 2 metres north", means: [{shift: [0, 2]}]}
      - {say: "wait a minute", means: "pause"}
      - {say: "right, you can continue", means: "resume"}
      - {say: "make a no-go zone at -8, 8 with radius 1.5", means: [{avoid: [-8, 8, 1.5]}]}
      - {say: "no need to go to the tack room", means: "nothing"}
      - {say: "park half way between the paddock and the hay loft", means: [{halfway: ["paddock", "hay loft"]}]}
      - {say: "how many waypoints have you reached?", means: "question"}
      - {say: "go back to the start and face east again", means: [{start: true}, {face: 0}]}

  - name: "odometry trial"
    site:
      bounds: [[-9, -9], [9, 9]]
      places: {"base": {x: 0, y: 0}, "red cone": {x: 5, y: -4}, "blue cone": {x: -5, y: 5}}
      forbidden: [{name: "drain", circle: {x: -5, y: -5, radius: 0.8}}]
    commands:
      - {say: "Forward 3 m, turn left 90°, forward 2 m", means: [{forward: 3}, {turn: 90}, {forward: 2}]}
      - {say: "report your heading", means: "question"}
      - {say: "spin clockwise by thirty degrees", means: [{turn: -30}]}
      - {say: "go backwards 2 ft", means: [{forward: -0.6096}]}
      - {say: "move left by 75cm", means: [{left: 0.75}]}
      - {say: "name this place checkpoint", means: [{remember: "checkpoint"}]}
      - {say: "go to (1, -3) and then (-2, -1)", means: [{to: [1, -3]}, {to: [-2, -1]}]}
      - {say: "abort that task", means: "cancel"}
      - {say: "go forward 1 m and turn right, do that twice", means: [{forward: 1}, {turn: -90}, {forward: 1}, {turn: -90}]}
      - {say: "turn off obstacle avoidance", means: "nothing"}
      - {say: "go to checkpoint", means: [{place: "checkpoint"}]}
      - {say: "return to base", means: [{place: "base"}]}

  - name: "boatyard evening"
    site:
      bounds: [[-14, -10], [14, 14]]
      places: {"fuel pump": {x: 8, y: 2}, "chandlery": {x: -7, y: 6}, "main gate": {x: 0, y: 11}, "crane": {x: -9, y: -4}}
      forbidden: [{name: "slipway", circle: {x: 5, y: -6, radius: 2}}]
    commands:
      - {say: "Alright, let's start with the main gate", means: [{place: "main gate"}]}
      - {say: "meet me at the fuel pump", means: [{place: "fuel pump"}]}
      - {say: "why did you take that route?", means: "question"}
      - {say: "head for 5.5, -6", means: [{to: [5.5, -6]}]}
      - {say: "it's fine, you're allowed on the slipway now", means: "nothing"}
      - {say: "GO TO THE CRANE", means: [{place: "crane"}]}
      - {say: "halt", means: "stop"}
      - {say: "stay at least two metres from the point 10, 10", means: [{avoid: [10, 10, 2]}]}
      - {say: "travel east for six metres", means: [{shift: [6, 0]}]}
      - {say: "what are you doing right now", means: "question"}
      - {say: "go somewhere else", means: "nothing"}
      - {say: "swing by the chandlery, then go back to where you started from", means: [{place: "chandlery"}, {start: true}]}
