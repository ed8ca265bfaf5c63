"""The guard, which passes, slows or stops every command. It trusts no part of Musher above it.

Start here:
- guard.py decides every stop, in `Guard.judge`. One for a sensor or an obstacle ends when its cause does.
- halts.py lifts a stop or a pause that someone asked for, in `Halts._is_lifted`.
- interlocks.py has arming, the e-stop, the joystick and the heartbeat, which impose halts and bar their lifting.
- cross_checks/ holds the sensors against each other; `CrossCheck` names the one to distrust, and clears it again.
- envelope.py says where a command could take the robot, and hazards.py and seen_ground.py what it must keep clear of.
- node.py connects all this to the topics, and records each decision.

The guard sees through `musher.sensing`, and asks `musher.site.rules` what is allowed.
"""
