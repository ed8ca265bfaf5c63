// It finds a thing whose place it does not know, one checked step at a time. It sees only what is close by.

{ include("navigator.asl") }

goal(find_the_ball, "find the ball").
generation([by(thinking)]).
achieved(find_the_ball) :- facing_the("ball").

here(Place) :- place(Place, X, Y) & near(X, Y, 0.3).
named(Place) :- place(Place, _, _).
in(Thing, Place) :- seen(Thing, X, Y) & place(Place, A, B) & (X - A) ** 2 + (Y - B) ** 2 < 4.
facing_the(Thing) :- seen(Thing, X, Y) & near(X, Y, 2.3) & at(A, B) & heading(Yaw) & at_rest
    & math.abs(geo.angle(geo.bearing(X - A, Y - B) - Yaw)) < 0.15.
belief(named(Place), "Place is the name of a place").
belief(here(Place), "the robot is at Place").
belief(in(Thing, Place), "Thing lies near Place").
belief(facing_the(Thing), "the robot stands before Thing").

permitted(goto(Place), "drive to a place").
permitted(look(Place), "see what lies near the place where the robot is").
permitted(point_at(Thing), "turn to face a thing that is close by").
effect(goto(Place), [named(Place)], [not here(_), here(Place)]).
effect(look(Place), [named(Place), here(Place)], []).
effect(point_at(Thing), [in(Thing, Place), here(Place)], [facing_the(Thing)]).
reveals(look(Place), in(_, Place)).

+!look(_) <- .wait(500).
+!point_at(Thing) : seen(Thing, X, Y) <- !look_at(X, Y); report("I have found the ", Thing, " at ", [X, Y], ".").
