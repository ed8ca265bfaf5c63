"""AgentSpeak, in Jason's dialect, as a pure and deterministic Python library."""

from musher.bdi import stdlib  # noqa: F401 (registers the standard actions)
from musher.bdi.runtime.actions import Action, Actions, Call
from musher.bdi.runtime.agent import Agent
from musher.bdi.runtime.builtin_registry import Arity
from musher.bdi.runtime.commitment import Commitment, Desire
from musher.bdi.runtime.file_runner import run_file
from musher.bdi.runtime.goals import Goal
from musher.bdi.runtime.limits import Limits
from musher.bdi.runtime.multi_agent import Society
from musher.bdi.runtime.remote_messages import Envelope, Post
from musher.bdi.runtime.selectors import IntentionView, Option, Selectors
from musher.bdi.runtime.static_checks import Finding, check
from musher.bdi.runtime.trace import (
    ActionEnded,
    ActionStarted,
    EventPosted,
    GoalChanged,
    GoalEnded,
    NoPlan,
    PlanChosen,
    PlanUse,
    Printed,
    Record,
    Rejected,
    State,
    Warned,
)
from musher.bdi.syntax.errors import AgentSpeakError, Failure
from musher.bdi.syntax.finite_check import require_finite
from musher.bdi.syntax.parser import parse_term
from musher.bdi.syntax.printing import show, text_of
from musher.bdi.syntax.program import Program, include_file, load, parse
from musher.bdi.syntax.python_values import Atom, struct, to_python, to_term
from musher.bdi.syntax.terms import Collection, ListTerm, Struct, Term, Var, is_ground, variables
from musher.bdi.syntax.unification import detach, resolve, unify

__all__ = [
    "Action",
    "ActionEnded",
    "ActionStarted",
    "Actions",
    "Agent",
    "AgentSpeakError",
    "Arity",
    "Atom",
    "Call",
    "Collection",
    "Commitment",
    "Desire",
    "Envelope",
    "EventPosted",
    "Failure",
    "Finding",
    "Goal",
    "GoalChanged",
    "GoalEnded",
    "IntentionView",
    "Limits",
    "ListTerm",
    "NoPlan",
    "Option",
    "PlanChosen",
    "PlanUse",
    "Post",
    "Printed",
    "Program",
    "Record",
    "Rejected",
    "Selectors",
    "Society",
    "State",
    "Struct",
    "Term",
    "Var",
    "Warned",
    "check",
    "detach",
    "include_file",
    "is_ground",
    "load",
    "parse",
    "parse_term",
    "require_finite",
    "resolve",
    "run_file",
    "show",
    "struct",
    "text_of",
    "to_python",
    "to_term",
    "unify",
    "variables",
]
