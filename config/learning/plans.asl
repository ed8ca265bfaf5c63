// The operator's commands on learned plans, which `musher plans` sends.

aside(list_plans).
aside(rule_on_plan(_, _)).

+!list_plans <- list_plans(Text); report(Text, "//.").
+!rule_on_plan(Ruling, Number) <- rule_on_plan(Ruling, Number, Answer); report(Answer).

// The receiver checks the plan again, and keeps a record of its own.
aside(pass_on(_, _)).

+!pass_on(Goal, Robot) : learning.proven(Goal, Text)
    <- .send(Robot, tellHow, Text);
       report("I have passed my plan for ", Goal, " on to ", Robot, ".").
+!pass_on(Goal, _) <- refuse("No learned plan for ", Goal, " has proved itself yet.").
