// What the agent does about a declared goal when no plan of its own applies. Musher adds these after the program's.

@already_achieved
+!Goal : learning.tackles(Goal, nothing).

// The intention waits in next_plan, and the others run on. Only trusted beliefs end the attempt with success.
@by_a_learned_plan
+!Goal : learning.tackles(Goal, plans)
    <- next_plan(Goal, Number, Bare);
       !try_learned(Number, Bare);
       if (learning.tackles(Bare, nothing)) {
           report("I have achieved ", Bare, ", by learned plan ", Number, ".")
       } else { !Bare }.

+!try_learned(Number, Goal)
    <- .pursue(learned(Number, Goal), [until(achieved(Goal)), attempts(1), deadline(900)]);
       judge_plan(Number, Goal, "").
-!try_learned(Number, Goal)[error_msg(Why)] <- judge_plan(Number, Goal, Why).

@by_thinking
+!Goal : learning.tackles(Goal, thinking)
    <- next_step(Goal, Step);
       !take_step(Step);
       !Goal.

+!take_step(action(Step)) <- Step; step_taken(Step).
+!take_step(goal(Step)) <- !Step; step_taken(Step).
-!take_step(_).   // the reasoner sees that nothing has changed, and tries something else
