// The operator's commands on learned plans, which `musher plans` sends.

aside(list_plans).
aside(rule_on_plan(_, _)).

+!list_plans <- list_plans(Text); report(Text, "//.").
+!rule_on_plan(Ruling, Number) <- rule_on_plan(Ruling, Number, Answer); report(Answer).
