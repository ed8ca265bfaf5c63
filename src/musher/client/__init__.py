"""The one way to command a robot. The command line, the chat, the console and `goal_pose` all go through `Robot`."""
