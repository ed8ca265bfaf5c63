"""The cooperation component: orders the answers to several threats into one joint plan, and sees it through."""

from musher.base.messages.control import Act
from musher.navigation.interrap.acts import Says


class CooperationComponent:
    def __init__(self) -> None:
        self._plan: list[str] = []

    def hear(self, act: Act) -> Act | None:
        """Movers come first: an obstacle will still be there to go round when they have passed."""
        match act.says:
            case Says.DEMAND:
                self._plan = [
                    "brake and yield",
                    "go round" if any("obstacle" in threat for threat in act.steps) else "carry on",
                ]
                return self._reply(act, Says.PROPOSE, "joint plan")
            case Says.REJECT if self._plan:
                self._plan[0] = "evade"
                return self._reply(act, Says.MODIFY, "joint plan")
            case Says.ACCEPT if self._plan:
                return self._reply(act, Says.COMMAND, self._plan[0])
            case Says.INFORM if len(self._plan) > 1:
                self._plan.pop(0)
                return self._reply(act, Says.COMMAND, self._plan[0])
        return None

    def _reply(self, act: Act, says: Says, subject: str) -> Act:
        return Act(act.time, "cc", "pbc", says, subject, ", then ".join(self._plan), list(self._plan))
