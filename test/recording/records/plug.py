import threading


def register(robot):
    @robot.action("A 0.2 s job in a thread.", lasting=True)
    def job(call):
        threading.Timer(0.2, call.succeed).start()
