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

@let_go
-!take_on(Goal, _)[error(withdrawn)] : taken_on(Goal, Other)
    <- unclaim(Goal);
       let_go(Other, " has taken on ", Goal, ".").

@cover[say("cover the Place"), say("somebody go to the Place")]
+!cover(Place) : .concat("", Place, Name) & place(Name, X, Y) & at(A, B)
    <- !vet(X, Y);
       !vet_way(A, B, X, Y);
       !take_on(goto(Name), math.hypot(X - A, Y - B)).

+!cover(Place) <- refuse("I know no place called ", Place, ".").
