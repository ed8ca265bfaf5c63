// The navigator, for a robot that shares its work with others.

{ include("navigator.asl") }

// Several robots may be given the same goal. The first to take it on keeps it, and the others let go.
@take_on
+!take_on(Goal) <- !take_on(Goal, system.time).

// Or the one that states the lowest cost, whenever it does.
@take_on_at_a_cost
+!take_on(Goal, Cost)
    <- claim(Goal, Cost);
       -carried_out(Goal);
       .pursue(carried_out(Goal), [motive(not taken_on(Goal, _)), attempts(1)]);
       unclaim(Goal).

+!carried_out(Goal) <- !Goal; +carried_out(Goal).

@own_up
-!carried_out(Goal)[error(Error), error_msg(Message)]
    <- .broadcast(achieve, take_back(Goal));
       .fail(error(Error), error_msg(Message)).

@let_go
-!take_on(Goal, Cost)[error(withdrawn)] : taken_on(Goal, Other)
    <- unclaim(Goal);
       .abolish(stood_down(Goal, _, _));
       +stood_down(Goal, Cost, .count(waypoint(_, _, _)));
       let_go(Other, " has taken on ", Goal, ".").

// It takes a goal back if the other fails or falls silent, unless it has been stopped or sent elsewhere since.
@take_back
+!take_back(Goal) : stood_down(Goal, Cost, Trips) & .count(waypoint(_, _, _), Trips) & on_duty & not .intend(commit(_, _, _))
    <- -stood_down(Goal, _, _);
       .wait(not taken_on(Goal, _), 1000, _);
       .print("The other robot has not managed ", Goal, ", so I take it back.");
       !take_on(Goal, Cost).
+!take_back(_).
-!take_back(_)[error_msg(Message)] <- .print(Message).

-taken_on(Goal, Other) : stood_down(Goal, _, _) & not partner(Other) <- !take_back(Goal).
-taken_on(Goal, _) : stood_down(Goal, _, _) <- .wait(2000); if (not taken_on(Goal, _)) { -stood_down(Goal, _, _) }.
-on_duty : stood_down(_, _, _) <- .abolish(stood_down(_, _, _)).

@cover[say("cover the Place"), say("somebody go to the Place")]
+!cover(Place) : .concat("", Place, Name) & place(Name, X, Y) & at(A, B)
    <- !vet(X, Y);
       !vet_way(A, B, X, Y);
       !take_on(goto(Name), math.hypot(X - A, Y - B)).

+!cover(Place) <- refuse("I know no place called ", Place, ".").
