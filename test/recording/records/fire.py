from pathlib import Path


def register(robot):
    @robot.action("Stands for anything with a real effect.")
    def spray(call):
        with Path("sprayed.txt").open("a") as file:
            file.write("sprayed\n")
