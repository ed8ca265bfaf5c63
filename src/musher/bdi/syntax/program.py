"""A program: its clauses, and the directives that gather them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from musher.bdi.syntax.errors import AgentSpeakError
from musher.bdi.syntax.parser import Parser
from musher.bdi.syntax.plan_patterns import PATTERNS, expand
from musher.bdi.syntax.printing import text_of
from musher.bdi.syntax.size_limits import MAX_INCLUDES, MAX_NESTING, MAX_PROGRAM_CHARACTERS
from musher.bdi.syntax.source_text import NOWHERE, Source, Span
from musher.bdi.syntax.terms import PLAN, RULE, Struct, is_formula
from musher.bdi.syntax.unification import as_literal
from musher.text_decoding import decode_text

Include: TypeAlias = Callable[[str, str], tuple[str, str]]
"""From the name in an `include` and the including file, to the included text and its file name."""


@dataclass(frozen=True)
class Program:
    """Parsed clauses, in source order. One program can serve many agents."""

    beliefs: list[Struct] = field(default_factory=list)  # facts and rules
    goals: list[Struct] = field(default_factory=list)
    plans: list[Struct] = field(default_factory=list)
    functions: dict[tuple[str, int], str] = field(default_factory=dict)  # each computed by the rule so named


def parse(text: str, file: str = "<program>", *, include: Include | None = None, namespace: str = "default") -> Program:
    """Read a program, or raise `AgentSpeakError`. `include` raises OSError or LookupError for a name it lacks."""
    reader = _Reader(include)
    reader.read(Source(text, file), namespace)
    return reader.program


def load(path: str | Path, *, include: Include | None = None) -> Program:
    """Read a program from a file. By default it includes files relative to itself."""
    return parse(_read_file(Path(path)), str(path), include=include or include_file)


def include_file(name: str, including: str) -> tuple[str, str]:
    """Find an included file beside the file that includes it."""
    path = Path(including).parent / name
    return _read_file(path), str(path)


def _read_file(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(4 * MAX_PROGRAM_CHARACTERS + 4)
    try:
        return decode_text(data)
    except UnicodeError:
        source = Source(data.decode(errors="replace"), str(path))  # only to show where
        position = source.text.find("\N{REPLACEMENT CHARACTER}")
        span = Span(source, position, position)
        raise AgentSpeakError("the file is not UTF-8, UTF-16 or Windows-1252 text", span) from None


class _Reader:
    def __init__(self, include: Include | None) -> None:
        self.program = Program()
        self._include = include
        self._files: list[tuple[str, str]] = []
        self._local_namespaces = 0
        self._depth = 0

    def read(self, source: Source, namespace: str) -> None:
        self._files.append((source.file, namespace))
        parser = Parser(source, namespace)
        while parser.next.kind != "end":
            self._clause(parser)

    def _clause(self, parser: Parser) -> None:
        parser.variables = {}
        first = parser.next
        if parser.accept("{"):
            self._directive(parser)
        elif first.kind in ("@", "+", "-", "^"):
            plan = parser.plan()
            parser.expect(".", "';' or '.'")
            self.program.plans.append(Struct(PLAN, plan.args, None, parser.span_from(first)))
        elif parser.accept("!"):
            self.program.goals.append(_plain_literal(parser, "a goal"))
            parser.expect(".")
        else:
            clause = _plain_literal(parser, "a belief, a goal or a plan")
            if parser.accept(":-"):
                clause = Struct(RULE, (clause, parser.expression()), None, parser.span_from(first))
            parser.expect(".")
            self.program.beliefs.append(clause)

    def _directive(self, parser: Parser) -> None:
        if parser.next.kind in ("+", "-", "@"):
            raise parser.error("plans nested inside a plan are not supported", parser.next)
        opens_block = parser.next.text == "begin"
        if opens_block:
            parser.take()
        namespace = parser.namespace
        parser.namespace = "default"
        directive = _plain_literal(parser, "a directive")
        parser.namespace = namespace
        parser.expect("}")
        span = directive.span or NOWHERE
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise AgentSpeakError(f"nested deeper than the limit of {MAX_NESTING}", span)
        match opens_block, directive.name, directive.args:
            case False, "include", [str(name)]:
                self._read_included(name, parser.namespace, span)
            case False, "include", [str(name), Struct(name=space)]:
                self._read_included(name, parser.local_namespaces.get(space, space), span)
            case False, "register_function", [str(name), float(arity), str(rule)] if arity.is_integer():
                self.program.functions[name, int(arity)] = rule
            case False, "register_function", [str()]:
                pass  # it names a Java class; here the host registers the function
            case _, "namespace", [Struct(name=space), *scope]:
                if "local" in map(text_of, scope) and space not in parser.local_namespaces:
                    self._local_namespaces += 1
                    parser.local_namespaces[space] = f"{space}__{parser.home}_{self._local_namespaces}"
                if opens_block:
                    parser.namespace = parser.local_namespaces.get(space, space)
                    self._block(parser)
                    parser.namespace = namespace
            case True, pattern, _ if pattern in PATTERNS:
                first = len(self.program.plans)
                self._block(parser)
                self.program.plans[first:] = expand(directive, self.program.plans[first:])
                if pattern == "mg":
                    self.program.beliefs.append(as_literal(directive.args[0]))
            case _:
                raise AgentSpeakError(f"unknown directive {directive}", span)
        self._depth -= 1

    def _block(self, parser: Parser) -> None:
        while not (parser.next.kind == "{" and parser.peek().text == "end"):
            if parser.next.kind == "end":
                raise parser.unexpected("{ end }")
            self._clause(parser)
        parser.take()
        parser.take()
        parser.expect("}")

    def _read_included(self, name: str, namespace: str, span: Span) -> None:
        if self._include is None:
            raise AgentSpeakError(f'cannot include "{name}": this program may not include files', span)
        if len(self._files) > MAX_INCLUDES:
            raise AgentSpeakError(f"more than the limit of {MAX_INCLUDES} included files", span)
        try:
            text, file = self._include(name, span.file)
        except AgentSpeakError:
            raise
        except (OSError, LookupError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise AgentSpeakError(f'cannot include "{name}": {cause}', span) from None
        if (file, namespace) not in self._files:  # once is enough, and it ends cycles
            self.read(Source(text, file), namespace)


def _plain_literal(parser: Parser, expected: str) -> Struct:
    first = parser.next
    if first.kind not in ("atom", "quoted", "~", "::"):
        raise parser.unexpected(expected)
    literal = parser.literal()
    if not isinstance(literal, Struct) or (first.kind == "atom" and is_formula(literal)):
        raise parser.error(f"expected {expected}, found '{literal}'", first)
    return literal
