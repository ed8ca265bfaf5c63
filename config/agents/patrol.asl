// Visits every named place but the dock, round after round, and then goes home.

{ include("navigator.asl") }

rounds(2).

!patrol.

@patrol
+!patrol : rounds(Rounds) & dock(Dock)
    <- .findall(Name, place(Name, _, _) & Name \== Dock, Names);
       .sort(Names, Stops);
       for (.range(Round, 1, Rounds)) {
           .print("Round ", Round, " of ", Rounds, ".");
           for (.member(Stop, Stops)) { !visit(Stop) }
       };
       if (place(Dock, _, _)) { !visit(Dock) };
       .stopMAS.

@visit
+!visit(Name) <- !goto(Name); .print("I am at ", Name, ".").

// One place that cannot be reached does not end the patrol.
@skip
-!visit(Name)[error_msg(Why)] <- .print("Skipping ", Name, ": ", Why).
