"""AgentSpeak, in Jason's dialect, as a pure and deterministic Python library."""

from musher.bdi import library  # noqa: F401 (registers the standard actions)
from musher.bdi.actions import Action, Actions, Call
from musher.bdi.agent import Agent
from musher.bdi.builtins import Arity
from musher.bdi.checking import Finding, check
from musher.bdi.commitment import Commitment, Desire
from musher.bdi.errors import AgentSpeakError, Failure
from musher.bdi.finite import require_finite
from musher.bdi.goals import Goal
from musher.bdi.limits import Limits
from musher.bdi.parser import parse_term
from musher.bdi.post import Envelope, Post
from musher.bdi.printing import show, text_of
from musher.bdi.program import Program, include_file, load, parse
from musher.bdi.running import run_file
from musher.bdi.selection import IntentionView, Option, Selectors
from musher.bdi.society import Society
from musher.bdi.terms import Collection, ListTerm, Struct, Term, Var, is_ground, variables
from musher.bdi.trace import (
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
from musher.bdi.unification import detach, resolve, unify
from musher.bdi.values import Atom, struct, to_python, to_term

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
