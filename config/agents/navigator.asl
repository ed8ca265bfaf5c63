// Takes the robot where it is asked to go, and refuses what the site rules out.
// A mission includes this file and calls !goto, !move, !shift, !turn and !face.

patience(30).          // seconds to wait for a blocked way or a lost sensor
aside(remember(_)).    // a goal that does not replace the errand under way

near(X, Y, Tolerance) :- at(A, B) & math.sqrt((X - A) ** 2 + (Y - B) ** 2) <= Tolerance.
facing(Yaw) :- heading(Now) & math.abs(geo.angle(Yaw - Now)) <= 0.07.

// Several goals in order. Every destination is vetted before the robot moves at all.
@errand
+!errand(Goals)
    <- for (.member(goto(X, Y), Goals)) { !vet(X, Y) };
       for (.member(Goal, Goals)) { !Goal }.

@refuse_forbidden
+!vet(X, Y) : forbidden_area(Name, Shape) & geo.inside(X, Y, Shape)
    <- refuse([X, Y], " is inside the forbidden area ", Name, ".").

@refuse_out_of_bounds
+!vet(X, Y) : bounds(Shape) & not geo.inside(X, Y, Shape)
    <- refuse([X, Y], " is outside the site's bounds.").

@allow
+!vet(_, _).

@goto_point
+!goto(X, Y) : .number(X) & .number(Y)
    <- !travel(X, Y, any, 0.2).

@goto_place
+!goto(Name) : .concat("", Name, Text) & place(Text, X, Y)
    <- !goto(X, Y).

// Relative moves count from where the robot is when they start.
@move
+!move(Ahead, Left) : heading(Yaw)
    <- !shift(Ahead * math.cos(Yaw) - Left * math.sin(Yaw), Ahead * math.sin(Yaw) + Left * math.cos(Yaw)).

@shift
+!shift(East, North) : at(X, Y)
    <- !travel(X + East, Y + North, straight, 0.06).

@travel
+!travel(X, Y, Manner, Tolerance)
    <- !vet(X, Y);
       !arrive(X, Y, Manner, Tolerance, 3);
       +waypoint(.count(waypoint(_, _, _)) + 1, X, Y);
       report("I am at ", [X, Y], ".").

// A drive that ends is not an arrival: only the localiser's word is.
@arrived
+!arrive(X, Y, _, Tolerance, Tries) : Tries < 3 & at_rest & near(X, Y, Tolerance).

@drive
+!arrive(X, Y, Manner, Tolerance, Tries) : Tries > 0 & patience(Seconds)
    <- drive(X, Y, Manner, Seconds);
       !arrive(X, Y, Manner, Tolerance, Tries - 1).

@cannot_get_closer
+!arrive(X, Y, _, _, _) : at(A, B)
    <- give_up("I got no closer to ", [X, Y], " than ", [A, B], ".").

@refuse_unreachable
-!travel(_, _, _, _)[error(unreachable), error_msg(Why)]
    <- refuse(Why, ".").

// Facing a way takes the shorter turn, so a long one is made in parts.
@turn_in_parts
+!turn(Angle) : math.abs(Angle) > 3.1 & math.abs(Angle) < 100 & heading(Yaw)
    <- Parts = math.ceil(math.abs(Angle) / 3.1);
       for (.range(Part, 1, Parts)) { !face(Yaw + Angle * Part / Parts) }.

@turn
+!turn(Angle) : math.abs(Angle) <= 3.1 & heading(Yaw)
    <- !face(Yaw + Angle).

@face
+!face(Yaw) : patience(Seconds)
    <- turn_to(Yaw, Seconds);
       ?facing(Yaw);
       report("I am facing ", math.round(geo.angle(Yaw) * 180 / math.pi), " degrees from east.").

@refuse_cramped
-!face(_)[error(unreachable), error_msg(Why)]
    <- refuse(Why, ".").

@remember
+!remember(Name) : .string(Name) & at(X, Y)
    <- .abolish(place(Name, _, _));
       +place(Name, X, Y);
       report("I will remember ", [X, Y], " as ", Name, ".").
