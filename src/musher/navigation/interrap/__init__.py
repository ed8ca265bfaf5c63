"""INTERRaP: the same behaviours, planner and predictor as the three layers, stacked by competence.

Control climbs with `demand` and comes down with `command`. Each component is a node, and reads only the world model
and the acts that are addressed to it, so none can read the plans of a level above.
"""
