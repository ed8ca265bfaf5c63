// Takes the robot where it is asked to go, and refuses what the site rules out.
// A mission includes this file and calls !goto, !move, !shift, !turn and !face.

{ include("navigator/battery.asl") }
{ include("navigator/hours.asl") }
{ include("navigator/parking.asl") }
{ include("navigator/pictures.asl") }
{ include("navigator/sight.asl") }

patience(30).          // seconds to wait for a blocked way or a lost sensor
pace(1).               // the share of the top speed
aside(remember(_)).    // goals that do not replace the errand under way
aside(keep_out(_, _, _)).
aside(slow_within(_, _, _, _)).
aside(slow_in(_, _)).
aside(what_if(_)).
aside(slower).
aside(faster).
aside(full_speed).
aside(drive_at(_)).
aside(survey).
aside(surveyed(_)).

near(X, Y, Tolerance) :- at(A, B) & math.sqrt((X - A) ** 2 + (Y - B) ** 2) <= Tolerance.
facing(Yaw) :- heading(Now) & math.abs(geo.angle(Yaw - Now)) <= 0.03.
lost_cause(point(X, Y)) :- geo.area_at(X, Y, Name) & forbidden_area(Name, _).
lost_cause(point(X, Y)) :- battery_per_metre(_) & bound_for(X, Y) & out_of_range(X, Y, _).
lost_cause(Target) :- unreachable(Target, _) | navigator_failed(Target, _) | (waiting(Target, Seconds, _) & patience(Most) & Seconds >= Most).

// Two duties outrank any errand, which is suspended and then resumed. A stop drops them too, until `resume` or the
// next trip. So a nudge or a turn after a stop sets nothing else going.
+on_duty <- !take_up_duties.

@take_up_duties
+!take_up_duties <- !mind_the_battery; !mind_the_hours.

// Several goals in order. Every destination is vetted before the robot moves at all.
@errand
+!errand(Goals) : at(X, Y) & heading(Yaw)
    <- !rehearse(Goals, X, Y, Yaw);
       for (.member(Goal, Goals)) { !Goal }.

// A rehearsal stops at the first goal whose end it cannot foresee. A heading of `any` is one that depends on the route.
+!rehearse([goto(X, Y) | Rest], A, B, _) <- !vet(X, Y); !vet_way(A, B, X, Y); !rehearse(Rest, X, Y, any).
+!rehearse([goto(To) | Rest], A, B, Yaw) : place(Name, X, Y) & .concat("", To, Name) <- !rehearse([goto(X, Y) | Rest], A, B, Yaw).
+!rehearse([shift(East, North) | Rest], X, Y, _) <- !rehearse([goto(X + East, Y + North) | Rest], X, Y, any).
+!rehearse([move(Ahead, 0) | Rest], X, Y, Yaw) : .number(Yaw)
    <- !rehearse([shift(Ahead * math.cos(Yaw), Ahead * math.sin(Yaw))], X, Y, Yaw);
       !rehearse(Rest, X + Ahead * math.cos(Yaw), Y + Ahead * math.sin(Yaw), Yaw).
+!rehearse([move(0, Left) | Rest], X, Y, Yaw) : .number(Yaw)
    <- !rehearse([move(math.abs(Left), 0) | Rest], X, Y, Yaw + math.signum(Left) * math.pi / 2).
+!rehearse([turn(Angle) | Rest], X, Y, Yaw) : .number(Yaw) <- !rehearse(Rest, X, Y, Yaw + Angle).
+!rehearse([face(Yaw) | Rest], X, Y, _) <- !rehearse(Rest, X, Y, Yaw).
+!rehearse([slowly | Rest], X, Y, Yaw) <- !rehearse(Rest, X, Y, Yaw).
+!rehearse([take_picture | Rest], X, Y, Yaw) <- !rehearse(Rest, X, Y, Yaw).
+!rehearse([picture_sweep(Angle, _) | Rest], X, Y, Yaw) <- !rehearse([turn(Angle) | Rest], X, Y, Yaw).
+!rehearse([wait_for(_) | Rest], X, Y, Yaw) <- !rehearse(Rest, X, Y, Yaw).
+!rehearse(Goals, _, _, _) <- for (.member(goto(X, Y), Goals)) { !vet(X, Y) }.

@refuse_walled_in
+!vet_way(A, B, X, Y) : (at(A, B) & heading(Yaw) | not at(A, B) & Yaw = any) & geo.no_way(A, B, Yaw, X, Y, Why)
    <- refuse(Why, ".").
+!vet_way(_, _, _, _).

@refuse_forbidden
+!vet(X, Y) : geo.area_at(X, Y, Name) & forbidden_area(Name, Shape) & geo.inside(X, Y, Shape)
    <- refuse([X, Y], " is inside ", geo.described(Name), ".").

@refuse_wall
+!vet(X, Y) : geo.ground(X, Y, wall)
    <- refuse([X, Y], " is inside a wall on the map.").

@refuse_unknown_ground
+!vet(X, Y) : geo.ground(X, Y, unknown)
    <- refuse([X, Y], " is on unknown ground: the map does not show that it is free.").

@refuse_off_the_map
+!vet(X, Y) : geo.ground(X, Y, off_map)
    <- refuse([X, Y], " is past the map's edge.").

@refuse_out_of_bounds
+!vet(X, Y) : bounds(Shape) & not geo.inside(X, Y, Shape)
    <- refuse([X, Y], " is outside the site's bounds.").

@allow
+!vet(_, _).

@goto_facing
+!goto(X, Y) : .number(X) & .number(Y) & heading_at(X, Y, Yaw)
    <- !vet(X, Y);
       !take_up_duties;
       !park_at(X, Y, Yaw, any);
       !note_waypoint(X, Y).

@goto_point
+!goto(X, Y) : .number(X) & .number(Y)
    <- !travel(X, Y, any, 0.2).

@goto_lat_lon
+!goto(lat_lon(Latitude, Longitude))
    <- geo.lat_lon(Latitude, Longitude, X, Y);
       !goto(X, Y).

@goto_place
+!goto(Name) : .concat("", Name, Text) & place(Text, X, Y)
    <- !goto(X, Y).

@refuse_unknown_place
+!goto(Name)
    <- refuse("I know no place called ", Name, ".").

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
       if (Manner \== straight) { !take_up_duties };
       !commit(point(X, Y), Manner, near(X, Y, Tolerance));
       !note_waypoint(X, Y).

+!note_waypoint(X, Y)
    <- +waypoint(.count(waypoint(_, _, _)) + 1, X, Y);
       report("I am at ", [X, Y], ".").

// A drive that ends is not an arrival: only the localiser's word is. While the way is blocked, the intention is dropped
// and the desire stays, so the robot waits and then carries on.
@commit
+!commit(Target, Manner, Evidence)
    <- .pursue(reach(Target, Manner), [
           until(at_rest & Evidence),
           impossible(blocked(Target)),
           hopeless(lost_cause(Target))]).

@refuse_newly_forbidden
-!commit(point(X, Y), _, _)[error(hopeless)] : geo.area_at(X, Y, Name) & forbidden_area(Name, Shape) & geo.inside(X, Y, Shape)
    <- refuse([X, Y], " is now inside ", geo.described(Name), ".").

@refuse_unreachable
-!commit(Target, _, _)[error(hopeless)] : unreachable(Target, Why)
    <- refuse(Why, ".").

@navigator_failed
-!commit(Target, _, _)[error(hopeless)] : navigator_failed(Target, Why)
    <- give_up(Why, ".").

@refuse_out_of_range
-!commit(point(X, Y), Manner, _)[error(hopeless)] : Manner \== duty & out_of_range(X, Y, Why)
    <- refuse(Why).

@out_of_patience
-!commit(Target, _, _)[error(hopeless)] : waiting(Target, Seconds, Why)
    <- give_up("I waited ", Seconds, " s, but ", Why, ".").

@drive
+!reach(point(X, Y), Manner) <- if (undock_with(_)) { !undock_if_needed }; drive(X, Y, Manner).

@turn_to
+!reach(heading(Yaw), _) <- if (undock_with(_)) { !undock_if_needed }; turn_to(Yaw).

// Facing a way takes the shorter turn, so a long one is made in parts.
@turn_in_parts
+!turn(Angle) : math.abs(Angle) > 3.1 & math.abs(Angle) < 100 & heading(Yaw)
    <- Parts = math.ceil(math.abs(Angle) / 3.1);
       for (.range(Part, 1, Parts)) { !face(Yaw + Angle * Part / Parts) }.

@turn
+!turn(Angle) : math.abs(Angle) <= 3.1 & heading(Yaw)
    <- !face(Yaw + Angle).

@face
+!face(Yaw) : .number(Yaw)
    <- !commit(heading(Yaw), any, facing(Yaw));
       report("My heading is ", math.round(geo.angle(Yaw) * 180 / math.pi), " degrees.").

@look_at
+!look_at(X, Y) : at(A, B)
    <- !face(geo.bearing(X - A, Y - B)).

@remember
+!remember(Name) : .string(Name) & at(X, Y)
    <- if (place(Name, A, B)) { Before = [A, B] } else { Before = nowhere };
       add_place(Name, X, Y);
       .abolish(place(Name, _, _)[source(self)]);
       +place(Name, X, Y);
       if (Before == nowhere) { report("I will remember ", [X, Y], " as ", Name, ".") }
       else { report("I have moved ", Name, " from ", Before, " to ", [X, Y], ".") }.

@keep_out
+!keep_out(X, Y, Radius) : .number(X) & .number(Y) & .number(Radius) & Radius > 0
    <- .concat("within ", Radius, " m of (", X, ", ", Y, ")", Name);
       add_zone(Name, circle(X, Y, Radius));
       report("I will stay out of the area ", Name, ".");
       !say_if_inside(circle(X, Y, Radius), Name).

+!keep_out(_, _, _) <- refuse("A forbidden circle needs a centre and a positive radius.").

+!say_if_inside(Shape, Name) : at(X, Y) & geo.inside(X, Y, Shape)
    <- report("I have closed the area ", Name, ". I am inside it, and stay here until you give me a goal.").
+!say_if_inside(_, _).

@slow_within
+!slow_within(X, Y, Radius, Speed)
    <- .concat("slow within ", Radius, " m of (", X, ", ", Y, ")", Name);
       add_slow_zone(Name, circle(X, Y, Radius), Speed);
       report("I will keep to ", Speed, " m/s within ", Radius, " m of ", [X, Y], ".").

@slow_in
+!slow_in(Name, Speed) : named_area(Name, _)
    <- for (area_piece(Name, " limit", Piece, Shape)) { add_slow_zone(Piece, Shape, Speed) };
       report("I will keep to ", Speed, " m/s or less in ", Name, ".").

+!slow_in(Name, _) <- refuse("I know no area called ", Name, " that I may drive in.").

// Between these two, the robot is driven once round the area, by joystick or by commands.
@survey
+!survey
    <- begin_survey;
       report("I am noting my path. Drive me once round the area.").

@surveyed
+!surveyed(Name) : .string(Name)
    <- end_survey(Shape);
       add_zone(Name, Shape);
       report("I will stay out of ", Name, ".").

// The same checks as for a real errand, with no motion.
@what_if
+!what_if(Goals) : at(X, Y) & heading(Yaw)
    <- !rehearse(Goals, X, Y, Yaw);
       .findall(Remark, .member(goto(A, B), Goals) & what_if_remark(A, B, Remark), Remarks);
       if (.member(goto(A, B), Goals) & out_of_range(A, B, Why)) { refuse(Why) };
       if (Remarks = [First | _]) { Note = First } else { Note = "" };
       report("I would set off: the site allows it. ", Note, "An obstacle could still block the way.").

what_if_remark(X, Y, "I would charge first. ") :- range_lacking(X, Y, charge_first).
what_if_remark(X, Y, Remark) :- slow_area(_, Shape, Speed) & geo.inside(X, Y, Shape)
    & .concat("I would keep to ", Speed, " m/s there. ", Remark).

+!slower : pace(Share) <- !keep_to(math.max(Share / 2, 0.125)).
+!faster : pace(Share) <- !keep_to(math.min(Share * 2, 1)).
+!full_speed <- !keep_to(1).
+!slowly <- ease_pace(0.5).   // for the rest of this errand

@refuse_speed
+!drive_at(Speed) : profile.top_speed(Top) & (Speed > Top | Speed < Top / 20)
    <- refuse("I cannot drive at ", Speed, " m/s: my top speed is ", Top, " m/s, and my least ", Top / 20, " m/s.").
+!drive_at(Speed) : profile.top_speed(Top) <- !keep_to(Speed / Top).

@keep_to
+!keep_to(Share)
    <- set_pace(Share);
       -+pace(Share);
       report("I will drive at up to ", math.round(100 * Share), " per cent of my top speed.").
