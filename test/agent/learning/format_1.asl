// Plans that Musher learned, in format 1. They are checked again whenever they are loaded or used.

// plan 1 for inspect("shed"): promoted, 2 achieved, 0 failed, from "the symbolic planner"
+!inspect("shed") <- !goto("shed"); !look_round("shed"); !goto("dock").
