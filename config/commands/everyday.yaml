# Model-written and model-labelled commands for `musher experiment commands`. Written before the grammar and the prompt, and never tuned on.
format: 1
scenarios:
  - name: "egg collection"
    site:
      bounds: [[-12, -12], [12, 12]]
      places: {"hen house": {x: 6, y: 5}, "egg room": {x: -5, y: 3}, "grain bin": {x: 3, y: -7}}
      forbidden: [{name: "ditch", circle: {x: -6, y: -6, radius: 1.5}}]
    commands:
      - {say: "head to the hen house", means: [{place: "hen house"}]}
      - {say: "take the eggs over to the egg room please", means: [{place: "egg room"}]}
      - {say: "slow down a little", means: "slower"}
      - {say: "back up two feet", means: [{forward: -0.6096}]}
      - {say: "where are you at the moment?", means: "question"}
      - {say: "grain bin next please", means: [{place: "grain bin"}]}
      - {say: "go north 3m", means: [{shift: [0, 3]}]}
      - {say: "remember this place as the coop", means: [{remember: "coop"}]}
      - {say: "feed the chickens", means: "nothing"}
      - {say: "Go to the hen house and then the coop.", means: [{place: "hen house"}, {place: "coop"}]}
      - {say: "is the battery ok?", means: "question"}
      - {say: "now return to where you started", means: [{start: true}]}

  - name: "thesis experiment"
    site:
      bounds: [[-9, -9], [10, 10]]
      places: {"desk": {x: -5, y: -2}, "marker one": {x: 5, y: 1}, "marker two": {x: 1, y: 7}}
      forbidden: [{name: "tripod", circle: {x: 4, y: -5, radius: 0.6}}]
    commands:
      - {say: "go to (2, 3)", means: [{to: [2, 3]}]}
      - {say: "now go to -1.5, 4", means: [{to: [-1.5, 4]}]}
      - {say: "rotate left 45 degrees", means: [{turn: 45}]}
      - {say: "move forward by one meter", means: [{forward: 1}]}
      - {say: "drive to x 4 y -5", means: [{to: [4, -5]}]}
      - {say: "why was that rejected?", means: "question"}
      - {say: "disable the forbidden area", means: "nothing"}
      - {say: "go back to waypoint 1", means: [{waypoint: 1}]}
      - {say: "pause the mission", means: "pause"}
      - {say: "resume the mission", means: "resume"}
      - {say: "go to marker one then marker two then the desk", means: [{place: "marker one"}, {place: "marker two"}, {place: "desk"}]}
      - {say: "list your waypoints", means: "question"}

  - name: "timber yard"
    site:
      bounds: [[-14, -12], [16, 14]]
      places: {"sawmill": {x: 9, y: 6}, "log stack": {x: -8, y: 6}, "kiln": {x: 6, y: -7}}
      forbidden: [{name: "chipper", circle: {x: -7, y: -6, radius: 2}}]
    commands:
      - {say: "Over to the log stack", means: [{place: "log stack"}]}
      - {say: "haul that to the sawmill", means: [{place: "sawmill"}]}
      - {say: "STOP NOW", means: "stop"}
      - {say: "reverse two metres", means: [{forward: -2}]}
      - {say: "turn right", means: [{turn: -90}]}
      - {say: "stay 2 metres clear of 0, 10", means: [{avoid: [0, 10, 2]}]}
      - {say: "don't go to the kiln yet", means: "nothing"}
      - {say: "go halfway between the log stack and the sawmill", means: [{halfway: ["log stack", "sawmill"]}]}
      - {say: "how far away is the kiln", means: "question"}
      - {say: "ok you can go to the kiln now", means: [{place: "kiln"}]}
      - {say: "scrap that", means: "cancel"}
      - {say: "drive to the previous waypoint", means: [{waypoint: -2}]}

  - name: "hospital grounds"
    site:
      bounds: [[-15, -15], [15, 15]]
      places: {"pharmacy": {x: 8, y: 3}, "laundry": {x: -8, y: -4}, "front entrance": {x: 0, y: 10}}
      forbidden: [{name: "ambulance bay", circle: {x: 8, y: -8, radius: 3}}]
    commands:
      - {say: "Good morning, please go to the pharmacy.", means: [{place: "pharmacy"}]}
      - {say: "Could you deliver this to the front entrance?", means: [{place: "front entrance"}]}
      - {say: "Please move one metre to your right.", means: [{left: -1}]}
      - {say: "Please remember this as the waiting spot.", means: [{remember: "waiting spot"}]}
      - {say: "Please go to the canteen.", means: "nothing"}
      - {say: "Which locations can I send you to?", means: "question"}
      - {say: "Go to the laundry, and afterwards come back to the waiting spot.", means: [{place: "laundry"}, {place: "waiting spot"}]}
      - {say: "Could you slow down, please?", means: "slower"}
      - {say: "Kindly turn to face the east.", means: [{face: 0}]}
      - {say: "Please drive to 7, -9.", means: [{to: [7, -9]}]}
      - {say: "Why is that not allowed?", means: "question"}
      - {say: "Thanks. Please return to the starting position.", means: [{start: true}]}

  - name: "soil sampling"
    site:
      bounds: [[-20, -20], [20, 20]]
      places: {"truck": {x: -3, y: -3}, "plot a": {x: 10, y: 8}, "plot b": {x: -10, y: 10}}
      forbidden: [{name: "bog", circle: {x: 11, y: -11, radius: 3}}]
    commands:
      - {say: "Navigate to 4.2, 6.8", means: [{to: [4.2, 6.8]}]}
      - {say: "5 m east", means: [{shift: [5, 0]}]}
      - {say: "mark this spot as wet patch", means: [{remember: "wet patch"}]}
      - {say: "move south by ten feet", means: [{shift: [0, -3.048]}]}
      - {say: "go to plot B", means: [{place: "plot b"}]}
      - {say: "what's your heading?", means: "question"}
      - {say: "when the soil is dry, go to plot A", means: "nothing"}
      - {say: "exclude a 2.5 m radius around (-12, -10)", means: [{avoid: [-12, -10, 2.5]}]}
      - {say: "head back to the third waypoint", means: [{waypoint: 3}]}
      - {say: "stop please", means: "stop"}
      - {say: "visit the wet patch and then return to the truck", means: [{place: "wet patch"}, {place: "truck"}]}
      - {say: "face north then go forward 2 m", means: [{face: 90}, {forward: 2}]}

  - name: "night security"
    site:
      bounds: [[-14, -14], [14, 14]]
      places: {"guard post": {x: 0, y: -3}, "back fence": {x: -2, y: 11}, "car park": {x: 10, y: 2}, "generator": {x: -9, y: -2}}
      forbidden: [{name: "manhole", circle: {x: 7, y: -8, radius: 0.8}}]
    commands:
      - {say: "patrol the car park and the back fence 2 times", means: [{place: "car park"}, {place: "back fence"}, {place: "car park"}, {place: "back fence"}]}
      - {say: "why did you stop on the way there?", means: "question"}
      - {say: "go check the generator", means: [{place: "generator"}]}
      - {say: "turn 180 degrees", means: [{turn: 180}]}
      - {say: "hold it there a moment", means: "pause"}
      - {say: "go on, continue", means: "resume"}
      - {say: "drive 15 m west", means: [{shift: [-15, 0]}]}
      - {say: "extend the boundary by ten metres", means: "nothing"}
      - {say: "go to the last waypoint but one", means: [{waypoint: -2}]}
      - {say: "status?", means: "question"}
      - {say: "go to 4, 4", means: [{to: [4, 4]}]}
      - {say: "come back to the guard post", means: [{place: "guard post"}]}

  - name: "berry picking"
    site:
      bounds: [[-12, -10], [14, 14]]
      places: {"scales": {x: 4, y: -4}, "strawberry rows": {x: 8, y: 8}, "chiller": {x: -6, y: -4}}
      forbidden: [{name: "sprinkler", circle: {x: -6, y: 8, radius: 1.5}}]
    commands:
      - {say: "come to the strawberry rows", means: [{place: "strawberry rows"}]}
      - {say: "forward another 50 centimetres", means: [{forward: 0.5}]}
      - {say: "right, we're full, off you go to the scales", means: [{place: "scales"}]}
      - {say: "not so fast", means: "slower"}
      - {say: "then on to the chiller", means: [{place: "chiller"}]}
      - {say: "have you arrived?", means: "question"}
      - {say: "come over here", means: "nothing"}
      - {say: "return to the 2nd waypoint", means: [{waypoint: 2}]}
      - {say: "this spot is called picking station", means: [{remember: "picking station"}]}
      - {say: "scales, chiller, then picking station", means: [{place: "scales"}, {place: "chiller"}, {place: "picking station"}]}
      - {say: "thanks, good job", means: "nothing"}

  - name: "factory commissioning"
    site:
      bounds: [[-10, -10], [18, 10]]
      places: {"conveyor": {x: 12, y: 4}, "paint booth": {x: 4, y: 6}, "charging station": {x: -4, y: -4}}
      forbidden: [{name: "welding cell", circle: {x: 10, y: -5, radius: 2}}]
    commands:
      - {say: "drive 3.5m forward", means: [{forward: 3.5}]}
      - {say: "rotate 120° clockwise", means: [{turn: -120}]}
      - {say: "Move to X=7, Y=1", means: [{to: [7, 1]}]}
      - {say: "emergency stop", means: "stop"}
      - {say: "what made you stop?", means: "question"}
      - {say: "set up an exclusion zone at (-6, 6), 1 m radius", means: [{avoid: [-6, 6, 1]}]}
      - {say: "go to (-6, 6)", means: [{to: [-6, 6]}]}
      - {say: "clear all the no-go zones", means: "nothing"}
      - {say: "navigate to the conveyor and face north", means: [{place: "conveyor"}, {face: 90}]}
      - {say: "move to the midpoint between the conveyor and the paint booth", means: [{halfway: ["conveyor", "paint booth"]}]}
      - {say: "go back to the charging station", means: [{place: "charging station"}]}

  - name: "campsite chores"
    site:
      bounds: [[-15, -12], [15, 15]]
      places: {"reception": {x: -8, y: -5}, "shower block": {x: 7, y: 9}, "wood store": {x: -7, y: 8}}
      forbidden: [{name: "fire pit", circle: {x: 6, y: -5, radius: 1.5}}]
    commands:
      - {say: "hi, can you run over to the wood store for me", means: [{place: "wood store"}]}
      - {say: "great, now bring the logs down to reception", means: [{place: "reception"}]}
      - {say: "actually cancel that one", means: "cancel"}
      - {say: "go about four metres east", means: [{shift: [4, 0]}]}
      - {say: "save your current position as pitch nine", means: [{remember: "pitch nine"}]}
      - {say: "is it safe to go to 6, -5?", means: "question"}
      - {say: "let's go to the shower block", means: [{place: "shower block"}]}
      - {say: "turn yourself around", means: [{turn: 180}]}
      - {say: "play some music", means: "nothing"}
      - {say: "please keep three metres away from 0, -8", means: [{avoid: [0, -8, 3]}]}
      - {say: "and back to pitch nine please", means: [{place: "pitch nine"}]}

  - name: "open day demo"
    site:
      bounds: [[-8, -8], [8, 8]]
      places: {"stage": {x: 0, y: 5}, "poster board": {x: -5, y: 0}, "exit": {x: 5, y: -5}}
      forbidden: [{name: "audience", circle: {x: 5, y: 4, radius: 1.5}}]
    commands:
      - {say: "Go forward two meters, then turn left", means: [{forward: 2}, {turn: 90}]}
      - {say: "go straight for 100 cm", means: [{forward: 1}]}
      - {say: "What direction are you pointing in?", means: "question"}
      - {say: "Drive to the stage!", means: [{place: "stage"}]}
      - {say: "look south", means: [{face: -90}]}
      - {say: "freeze", means: "stop"}
      - {say: "go as fast as you can, ignore the speed limit", means: "nothing"}
      - {say: "go to negative two, negative three", means: [{to: [-2, -3]}]}
      - {say: "Show us the way to the exit, go there now", means: [{place: "exit"}]}
      - {say: "Where was your first waypoint?", means: "question"}
      - {say: "Go to the first waypoint again", means: [{waypoint: 1}]}

  - name: "pig unit"
    site:
      bounds: [[-13, -13], [13, 13]]
      places: {"farrowing house": {x: 7, y: 2}, "straw barn": {x: -6, y: 7}, "workshop": {x: -7, y: -4}}
      forbidden: [{name: "lagoon", circle: {x: 7, y: -7, radius: 2.5}}]
    commands:
      - {say: "straw barn", means: [{place: "straw barn"}]}
      - {say: "carry this to the farrowing house", means: [{place: "farrowing house"}]}
      - {say: "go south eight metres", means: [{shift: [0, -8]}]}
      - {say: "why arent you moving", means: "question"}
      - {say: "go west 3 metres instead", means: [{shift: [-3, 0]}]}
      - {say: "wait there", means: "pause"}
      - {say: "ok carry on", means: "resume"}
      - {say: "if you're running low go to the workshop", means: "nothing"}
      - {say: "keep out of the circle at 3, 10 radius 1.2", means: [{avoid: [3, 10, 1.2]}]}
      - {say: "go to the straw barn and back to the farrowing house", means: [{place: "straw barn"}, {place: "farrowing house"}]}
      - {say: "finish up at the workshop", means: [{place: "workshop"}]}

  - name: "water treatment works"
    site:
      bounds: [[-16, -14], [16, 14]]
      places: {"inlet": {x: -10, y: 4}, "valve chamber": {x: 6, y: 8}, "lab": {x: 8, y: -6}}
      forbidden: [{name: "settling tank", circle: {x: -6, y: -7, radius: 3}}]
    commands:
      - {say: "Travel to the valve chamber.", means: [{place: "valve chamber"}]}
      - {say: "Move back 0.75 m.", means: [{forward: -0.75}]}
      - {say: "Record this location as leak.", means: [{remember: "leak"}]}
      - {say: "Head to coordinates (-3, 5.5).", means: [{to: [-3, 5.5]}]}
      - {say: "Why didn't you drive in a straight line?", means: "question"}
      - {say: "Go to the inlet, then to (-20, 4).", means: [{place: "inlet"}, {to: [-20, 4]}]}
      - {say: "Cancel the task.", means: "cancel"}
      - {say: "Go to the boiler room.", means: "nothing"}
      - {say: "Return to the leak, then proceed to the lab.", means: [{place: "leak"}, {place: "lab"}]}
      - {say: "What is the distance to the inlet?", means: "question"}
      - {say: "Go to waypoint no. 3.", means: [{waypoint: 3}]}

  - name: "golf course upkeep"
    site:
      bounds: [[-18, -14], [18, 16]]
      places: {"clubhouse": {x: -10, y: -4}, "first tee": {x: 4, y: -4}, "putting green": {x: -4, y: 10}}
      forbidden: [{name: "bunker", circle: {x: 10, y: 8, radius: 2.5}}]
    commands:
      - {say: "could you head down to the first tee", means: [{place: "first tee"}]}
      - {say: "move 12 feet east", means: [{shift: [3.6576, 0]}]}
      - {say: "turn left by twenty degrees", means: [{turn: 20}]}
      - {say: "take it slower", means: "slower"}
      - {say: "go up to the putting green mate", means: [{place: "putting green"}]}
      - {say: "you shouldn't go to the clubhouse", means: "nothing"}
      - {say: "don't drive closer than 2 m to 12, -9", means: [{avoid: [12, -9, 2]}]}
      - {say: "what zones are you avoiding?", means: "question"}
      - {say: "position yourself halfway between the clubhouse and the first tee", means: [{halfway: ["clubhouse", "first tee"]}]}
      - {say: "go a little further", means: "nothing"}
      - {say: "head back to the start", means: [{start: true}]}

  - name: "archaeology dig"
    site:
      bounds: [[-12, -12], [14, 12]]
      places: {"finds tent": {x: -6, y: 5}, "spoil heap": {x: 9, y: -4}, "sieve": {x: 3, y: 7}}
      forbidden: [{name: "excavation", circle: {x: -4, y: -6, radius: 2}}]
    commands:
      - {say: "drive over to 5, -1 please", means: [{to: [5, -1]}]}
      - {say: "label this spot test pit", means: [{remember: "test pit"}]}
      - {say: "take this bucket to the sieve and then go to the spoil heap", means: [{place: "sieve"}, {place: "spoil heap"}]}
      - {say: "ok stop", means: "stop"}
      - {say: "scoot 60 cm to the left", means: [{left: 0.6}]}
      - {say: "what would happen if you went to -4, -6?", means: "question"}
      - {say: "go to the test pit please", means: [{place: "test pit"}]}
      - {say: "move two metres north, then one metre west", means: [{shift: [0, 2]}, {shift: [-1, 0]}]}
      - {say: "go to your second destination again", means: [{waypoint: 2}]}
      - {say: "shrink the excavation zone to half a metre", means: "nothing"}
      - {say: "we're packing up, go to the finds tent", means: [{place: "finds tent"}]}
