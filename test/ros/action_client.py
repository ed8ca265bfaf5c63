"""A client that knows only the generated interfaces, as a user's own would."""

import rclpy
from action_msgs.msg import GoalStatus
from musher_ros.action import Achieve
from rclpy.action import ActionClient
from std_srvs.srv import Trigger

STATUSES = {getattr(GoalStatus, f"STATUS_{name}"): name for name in ("SUCCEEDED", "ABORTED", "CANCELED")}


def main():
    rclpy.init()
    node = rclpy.create_node("client")
    action, stop = ActionClient(node, Achieve, "achieve"), node.create_client(Trigger, "stop")
    assert action.wait_for_server(60)
    assert stop.wait_for_service(60)

    def result_of(future):
        rclpy.spin_until_future_complete(node, future, timeout_sec=60)
        return future.result()

    def pursue(goal, interrupt=None):
        left = []
        handle = result_of(
            action.send_goal_async(Achieve.Goal(goals=[goal]), lambda news: left.append(news.feedback.remaining))
        )
        while interrupt and not (left and 0 < left[-1] < max(left) - 0.2):
            rclpy.spin_once(node)
        if interrupt:
            result_of(interrupt(handle))
        ended = result_of(handle.get_result_async())
        print(STATUSES[ended.status], ended.result.outcome, ended.result.reason)

    pursue("goto(2, 2)")
    pursue("goto(30, 0)", lambda handle: handle.cancel_goal_async())
    pursue("goto(30, 0)", lambda _: stop.call_async(Trigger.Request()))
    pursue("goto(0, 0)")


if __name__ == "__main__":
    main()
