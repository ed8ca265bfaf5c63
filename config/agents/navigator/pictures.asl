// Part of navigator.asl: pictures.

aside(take_picture).

@take_picture
+!take_picture <- camera.shoot.

// Turns by Angle, and takes a picture at the start and after every Step. A full circle shows no view twice.
@picture_sweep
+!picture_sweep(Angle, Step) : camera.fitted & heading(Yaw) & Step >= 0.087 & Step <= 3.15 & math.abs(Angle) <= 6.29
    <- for (.range(Count, 0, math.floor(math.abs(Angle) / Step + 0.01))) {
           !face(Yaw + math.signum(Angle) * Count * Step);
           if (Count * Step < 6.27) { camera.shoot }
       };
       !face(Yaw + Angle).

+!picture_sweep(_, _) : camera.fitted <- refuse("I take a picture every 5 to 180 degrees, in up to one circle.").
+!picture_sweep(_, _) <- refuse("I have no camera.").
