// It knows how to drive and how to look round, but has no plan for a whole inspection.

{ include("navigator.asl") }

goal(inspect(Place), "inspect Place").
achieved(inspect(Place)) :- checked(Place) & here("dock").

here(Place) :- place(Place, X, Y) & near(X, Y, 0.3) & at_rest.
named(Place) :- place(Place, _, _).
belief(named(Place), "Place is the name of a place, in double quotes").
belief(here(Place), "the robot is at Place").
belief(checked(Place), "the robot has looked round at Place").

permitted(goto(Place), "drive to a place").
permitted(look_round(Place), "look round at the place where the robot is").
effect(goto(Place), [named(Place)], [not here(_), here(Place)]).
effect(look_round(Place), [here(Place)], [checked(Place)]).

+!look_round(Place) : here(Place) <- !turn(1); !turn(-1); +checked(Place).

// So that the next inspection is a new one.
aside(forget_checks).
+!forget_checks <- .abolish(checked(_)).
