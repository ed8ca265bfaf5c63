"""Tokens to terms, by recursive descent.

Written by hand because Jason's grammar needs unbounded look-ahead inside braces and parentheses, and because
building a parser table would take longer than reading most programs.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from musher.bdi.syntax.errors import AgentSpeakError
from musher.bdi.syntax.lexer import Token, tokenize
from musher.bdi.syntax.size_limits import MAX_NESTING
from musher.bdi.syntax.source_text import Source, Span
from musher.bdi.syntax.terms import (
    BRACES,
    PLAN,
    RELATIONS,
    RULE,
    TRIGGERS,
    TRUE,
    ListTerm,
    OpenLiteral,
    Struct,
    Term,
    Var,
    annotation_set,
    join_name,
    sequence_of,
)

T = TypeVar("T")

_NOT = 3
_RELATION = 4
_SUM = 5
_POWER = 7
_PRECEDENCE = {"|": 1, "&": 2, "+": _SUM, "-": _SUM, "*": 6, "/": 6, "div": 6, "mod": 6, "**": _POWER}
_PRECEDENCE |= dict.fromkeys(RELATIONS, _RELATION)
_NAMES = ("atom", "quoted", "variable")
_ONLY_IN_BODIES = frozenset({";", "|&|", "|||", "!", "!!", "?", "if", "for", "while"})


class Parser:
    """Reads clauses, statements and terms from one source."""

    def __init__(self, source: Source, namespace: str = "default") -> None:
        self.source = source
        self.namespace = namespace  # given to literals that name none
        self.home = namespace  # what `::p` and `this_ns::p` mean
        self.local_namespaces: dict[str, str] = {}
        self.variables: dict[str, Var] = {}
        self._tokens = tokenize(source)
        self._position = 0
        self._depth = 0
        self.next = self._tokens[0]

    def take(self) -> Token:
        """Consume and return the next token. The end of the text is never consumed."""
        token = self.next
        if token.kind != "end":
            self._position += 1
        self.next = self._tokens[self._position]
        return token

    def accept(self, kind: str) -> bool:
        """Consume the next token if it is of this kind, and say whether it was."""
        if self.next.kind != kind:
            return False
        self.take()
        return True

    def expect(self, kind: str, expected: str = "") -> Token:
        """Consume a token of this kind, or raise an error that names what was expected."""
        if self.next.kind != kind:
            raise self.unexpected(expected or f"'{kind}'")
        return self.take()

    def peek(self) -> Token:
        """The token after `next`."""
        return self._tokens[min(self._position + 1, len(self._tokens) - 1)]

    def span_from(self, first: Token) -> Span:
        """From this token to the last one consumed."""
        return Span(self.source, first.start, self._tokens[self._position - 1].end)

    def error(self, cause: str, token: Token) -> AgentSpeakError:
        """The error to raise, pointing at the token."""
        return AgentSpeakError(cause, Span(self.source, token.start, token.end))

    def unexpected(self, expected: str) -> AgentSpeakError:
        """The error to raise when the next token does not fit."""
        token = self.next
        if token.kind == "end":
            return self.error(f"expected {expected}, found the end of the text", token)
        found = self.source.text[token.start : token.end][:40]
        return self.error(f"expected {expected}, found '{found}'", token)

    def _deepen(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self.error(f"nested deeper than the limit of {MAX_NESTING}", self.next)

    def _separated(self, item: Callable[[], T], separator: str) -> list[T]:
        items = [item()]
        while self.accept(separator):
            items.append(item())
        return items

    # Plans and statements

    def plan(self) -> Struct:
        """Read `@label trigger : context <- body`, without its full stop."""
        first = self.next
        label = self._label() if self.accept("@") else TRUE
        return self._rest_of_plan(first, label, self._trigger())

    def _label(self) -> Term:
        if self.next.kind == "[":
            return Struct("", (), self._annots())
        return self.literal()

    def _trigger(self) -> Struct:
        first = self.next
        if first.kind not in ("+", "-", "^"):
            raise self.unexpected("a trigger such as +!goal or +belief")
        operator = self.take().kind
        if self.next.kind in ("!", "?"):
            operator += self.take().kind
        return Struct(f"{operator}_", (self.literal(),), None, self.span_from(first))

    def _rest_of_plan(self, first: Token, label: Term, trigger: Struct) -> Struct:
        context = self.expression() if self.accept(":") else TRUE
        if self.next.kind == "<:":
            raise self.error("goal conditions (<:) are not supported; use .pursue with until(Condition)", self.next)
        body = self._body() if self.accept("<-") else TRUE
        return Struct(PLAN, (label, trigger, context, body), None, self.span_from(first))

    def _body(self) -> Term:
        self._deepen()
        statements: list[Term] = []
        while self.next.kind not in (".", "}", ")", "end"):
            if self.next.kind in ("if", "for", "while"):
                statements.append(self._control())
                self.accept(";")
                continue
            statements.append(self._joined("|||", lambda: self._joined("|&|", self._statement)))
            if not self.accept(";"):
                break
        self._depth -= 1
        return sequence_of(statements)

    def _joined(self, operator: str, branch: Callable[[], Term]) -> Term:
        first = self.next
        branches = self._separated(branch, operator)
        if len(branches) == 1:
            return branches[0]
        return Struct(operator, tuple(branches), None, self.span_from(first))

    def _control(self) -> Struct:
        keyword = self.take()
        self.expect("(")
        condition = self.expression()
        self.expect(")")
        span = self.span_from(keyword)
        body = self._block()
        if keyword.kind in ("for", "while"):
            return Struct(keyword.kind, (condition, body), None, span)
        self._deepen()
        otherwise: Term = TRUE
        if self.next.kind == "elif":
            otherwise = self._control()
        elif self.accept("else"):
            otherwise = self._block()
        self._depth -= 1
        return Struct("if", (condition, body, otherwise), None, span)

    def _block(self) -> Term:
        self.expect("{")
        body = self._body()
        self.expect("}", "';' or '}'")
        return body

    def _statement(self) -> Term:
        first = self.next
        if first.kind == "(" and self._opens_body():
            self.take()
            body = self._body()
            self.expect(")", "';' or ')'")
            return body
        if first.kind not in ("!", "!!", "?", "+", "-"):
            statement = self.expression()
            if isinstance(statement, float | str | ListTerm):
                raise self.error("expected a statement, found a value", first)
            return statement
        operator = self.take().kind
        if operator + self.next.kind in ("++", "+<", "+>", "-+", "--"):
            operator += self.take().kind
        if operator == "?":
            operand = self.expression()
        elif self.next.kind in ("{", "("):
            operand = self._braces()
        else:
            operand = self.literal()
        return Struct(f"{operator}_", (operand,), None, self.span_from(first))

    def _opens_body(self) -> bool:
        """Whether the parenthesis ahead groups statements, as opposed to an expression."""
        if self.peek().kind in ("+", "-") and self._tokens[self._position + 2].kind in ("atom", "+", "-", "~"):
            return True
        depth = 0
        for position in range(self._position, len(self._tokens)):
            kind = self._tokens[position].kind
            if kind in ("(", "{"):
                depth += 1
            elif kind in (")", "}"):
                depth -= 1
            if depth == 0 or (depth == 1 and kind in _ONLY_IN_BODIES):
                break
        return depth > 0

    def _braces(self) -> Term:
        """A plan, trigger, rule or body used as a term."""
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        opening = self.take()
        first = self.next
        if first.kind == "@":
            inner = self.plan()
        else:
            is_trigger = first.kind in ("+", "-", "^") and self.peek().kind in ("!", "?")
            inner = self._trigger() if is_trigger else self._body()
            if self.next.kind in (":", "<-") and isinstance(inner, Struct) and inner.name in TRIGGERS:
                inner = self._rest_of_plan(first, TRUE, inner)
            elif self.accept(":-"):
                inner = Struct(RULE, (inner, self.expression()), None, self.span_from(first))
        self.expect("}")
        return Struct(BRACES, (inner,), None, self.span_from(opening))

    # Expressions

    def expression(self, weakest: int = 1) -> Term:
        """An expression whose operators bind at least as tightly as `weakest`."""
        depth = self._depth
        self._deepen()
        first = self.next
        left: Term
        if weakest <= _NOT and self.accept("not"):
            left = Struct("not", (self.expression(_NOT),), None, self.span_from(first))
        else:
            left = self._operand()
        while _PRECEDENCE.get(self.next.kind, 0) >= weakest:
            operator = self.take()
            precedence = _PRECEDENCE[operator.kind]
            if precedence < _NOT:
                left = self._connect(left, operator.kind, precedence)
                continue
            self._deepen()
            namespace = self.namespace
            self.namespace = "default"  # operands are data, not beliefs
            groups_to_the_right = precedence == _POWER
            right = self.expression(precedence if groups_to_the_right else precedence + 1)
            self.namespace = namespace
            if isinstance(left, Struct) and left.name.startswith(f"{namespace}::") and first.text != namespace:
                left = Struct(left.name.partition("::")[2], left.args, left.annots, left.span)
            left = Struct(operator.kind, (left, right), None, self.span_from(first))
        self._depth = depth
        return left

    def _connect(self, left: Term, connective: str, precedence: int) -> Term:
        """Read a run of `&` or of `|` in a loop, so that its length does not count as nesting."""
        first = self.next
        operands = [left, *self._separated(lambda: self.expression(precedence + 1), connective)]
        if len(operands) > MAX_NESTING * 2:
            raise self.error(f"more than {MAX_NESTING * 2} conditions joined by '{connective}'", first)
        result = operands.pop()
        while operands:
            result = Struct(connective, (operands.pop(), result), None, self.span_from(first))
        return result

    def _operand(self) -> Term:
        first = self.next
        if first.kind == "number":
            return float(self.take().text)
        if first.kind == "string":
            return self.take().text
        if first.kind == "[":
            return self._list()
        if first.kind in ("(", "{"):
            return self._braces()
        if first.kind in ("+", "-"):
            self.take()
            operand = self.expression(_POWER + 1)
            if first.kind == "+":
                return operand
            if isinstance(operand, float):
                return -operand
            return Struct("-", (operand,), None, self.span_from(first))
        if first.kind in (*_NAMES, "~", "::"):
            return self.literal()
        raise self.unexpected("a term")

    def _list(self) -> ListTerm:
        namespace = self.namespace
        self.namespace = "default"
        self.expect("[")
        items: list[Term] = []
        if self.next.kind not in ("]", "|"):
            items = self._separated(lambda: self.expression(2), ",")
        tail: Term | None = None
        if self.accept("|"):
            if self.next.kind not in ("variable", "["):
                raise self.unexpected("a variable or a list")
            tail = self.expression(_POWER + 1)
        self.expect("]", "',' or ']'")
        self.namespace = namespace
        if isinstance(tail, ListTerm):
            return ListTerm((*items, *tail.items), tail.tail)
        return ListTerm(tuple(items), tail)

    def literal(self) -> Term:
        """Read `namespace::~name(arguments)[annotations]`, or a variable in its place."""
        first = self.next
        namespace = self._namespace_prefix()
        negated = self.accept("~")
        if self.next.kind not in _NAMES:
            raise self.unexpected("a literal")
        name = self.take()
        if name.kind == "variable":
            variable = self._variable(name.text)
            annots = self._annots()
            if annots is None and not negated and namespace is None:
                return variable
            return OpenLiteral(variable, annots, negated, namespace)
        args = self._arguments()
        annots = self._annots()
        if isinstance(namespace, Var):
            base = Struct(join_name("default", negated, name.text), args, None, self.span_from(first))
            return OpenLiteral(base, annots, False, namespace)
        if name.text == "this_ns" and not args:
            return Struct(self.home)
        if "." in name.text or name.text in ("true", "false"):
            space = "default"
        elif namespace:
            space = namespace.name
        else:
            space = self.namespace
        return Struct(join_name(space, negated, name.text), args, annots, self.span_from(first))

    def _namespace_prefix(self) -> Struct | Var | None:
        if self.accept("::"):
            return Struct(self.home)
        if self.next.kind not in _NAMES or self.peek().kind != "::":
            return None
        name = self.take()
        self.take()
        if name.kind == "variable":
            return self._variable(name.text)
        if name.text == "this_ns":
            return Struct(self.home)
        return Struct(self.local_namespaces.get(name.text, name.text))

    def _arguments(self) -> tuple[Term, ...]:
        if not self.accept("("):
            return ()
        namespace = self.namespace
        self.namespace = "default"
        args = self._separated(self.expression, ",")
        self.expect(")", "',' or ')'")
        self.namespace = namespace
        return tuple(args)

    def _annots(self) -> ListTerm | None:
        if self.next.kind != "[":
            return None
        annots = self._list()
        return annotation_set(annots.items, annots.tail)

    def _variable(self, name: str) -> Var:
        if name == "_":
            return Var()
        return self.variables.setdefault(name, Var(name))


def parse_term(text: str, file: str = "<term>") -> Term:
    """Read one term or formula, such as `at(X, Y) & X > 3`."""
    parser = Parser(Source(text, file))
    term = parser.expression()
    parser.expect("end", "the end of the term")
    return term
