from musher.agent.learning import strips
from musher.base import optional_packages
from musher.base.messages.dialogue import ModelRequest


def test_without_the_planner_the_reply_names_the_extra_and_its_install_command(monkeypatch):
    monkeypatch.setitem(optional_packages.EXTRAS, "planner", ["pyperplan>=9999"])
    reply = strips.solve(ModelRequest(0.0, "a", "", "", strips.PDDL))
    assert "pip install '.[planner]'" in reply.error
