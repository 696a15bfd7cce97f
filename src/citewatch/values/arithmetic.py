"""Formulas over named figures, worked out in decimals. Python's parser reads them, and nothing is executed."""

import ast
import operator
from collections.abc import Callable, Mapping
from decimal import Context, Decimal, DecimalException, localcontext
from itertools import pairwise
from typing import Any

LONGEST = 400
_LARGEST_POWER = 100
_CONTEXT = Context(prec=34, Emax=99, Emin=-99)
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"})
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_FUNCTIONS: dict[str, Callable[[list[Decimal]], Decimal]] = {
    "min": min,
    "max": max,
    "abs": lambda given: abs(*given),
}
_ALLOWED = "A formula has only names, numbers, + - * / **, brackets, min, max, abs and comparisons."


class FormulaError(ValueError):
    """Its text says what is wrong, in a sentence."""


class Formula:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise FormulaError(f"A formula has at most {LONGEST} characters.")
        try:
            self._tree = ast.parse(text.translate(_SIGNS).strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise FormulaError(f"The formula cannot be read. {_ALLOWED}") from None
        self._nodes = list(ast.walk(self._tree))

    @property
    def names(self) -> set[str]:
        called = [node.func for node in self._nodes if isinstance(node, ast.Call)]
        return {node.id for node in self._nodes if isinstance(node, ast.Name) and node not in called}

    @property
    def numbers(self) -> list[Decimal]:
        """Its bare numbers."""
        return [self._value(node, {}) for node in self._nodes if isinstance(node, ast.Constant)]

    @property
    def combined(self) -> list[Decimal]:
        """The bare numbers of which it makes another, as `7 * 11` does. A power's `1 / 3` is no such thing."""
        steps = [node for node in self._nodes if isinstance(node, ast.BinOp)]
        powers = [each for node in steps if isinstance(node.op, ast.Pow) for each in ast.walk(node.right)]
        parts = [list(ast.walk(node)) for node in steps if node not in powers]
        bare = (part for part in parts if not any(isinstance(each, ast.Name) for each in part))
        return [self._value(each, {}) for part in bare for each in part if isinstance(each, ast.Constant)]

    @property
    def added(self) -> list[Decimal]:
        """The bare numbers that it adds or subtracts, or subtracts from."""
        terms = (term for node in self._nodes if _is_a_sum(node) for term in _terms(node))
        return [self._value(term, {}) for term in terms if isinstance(term, ast.Constant)]

    @property
    def averaged(self) -> set[int]:
        """How many terms each sum has that it divides."""
        divided = (
            node for node in self._nodes if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
        )
        return {len(_terms(node.left)) for node in divided}

    @property
    def is_comparison(self) -> bool:
        return isinstance(self._tree, ast.Compare)

    @property
    def chooses(self) -> bool:
        """Whether it compares its inputs, or picks one of them."""
        called = {ast.unparse(node.func) for node in self._nodes if isinstance(node, ast.Call)}
        return self.is_comparison or bool(called - {"abs"})

    def result(self, inputs: Mapping[str, Decimal]) -> Decimal:
        """A comparison gives 1 if it holds, and else 0."""
        if missing := sorted(self.names - inputs.keys()):
            raise FormulaError(f"The formula uses {missing[0][:40]}, which is none of its inputs.")
        try:
            with localcontext(_CONTEXT):
                return self._value(self._tree, inputs)
        except DecimalException:
            raise FormulaError("The formula divides by zero, or has no result.") from None
        except TypeError:
            raise FormulaError(_ALLOWED) from None

    def _value(self, node: ast.AST, inputs: Mapping[str, Decimal]) -> Decimal:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return Decimal(repr(number))
            case ast.Name(id=name):
                return inputs[name]
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
                return Decimal(_OPERATORS[type(op)](self._value(operand, inputs)))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                first, second = self._value(left, inputs), self._value(right, inputs)
                if isinstance(op, ast.Pow) and abs(second) > _LARGEST_POWER:
                    raise FormulaError(f"A power is at most {_LARGEST_POWER}.")
                return Decimal(_OPERATORS[type(op)](first, second))
            case ast.Compare(left=left, ops=ops, comparators=rest) if _OPERATORS.keys() >= set(
                map(type, ops)
            ):
                pairs = pairwise(self._value(each, inputs) for each in (left, *rest))
                return Decimal(all(_OPERATORS[type(op)](*pair) for op, pair in zip(ops, pairs, strict=True)))
            case ast.Call(func=ast.Name(id=name), args=[_, *_] as given, keywords=[]) if name in _FUNCTIONS:
                return _FUNCTIONS[name]([self._value(each, inputs) for each in given])
        raise FormulaError(_ALLOWED)


def _is_a_sum(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def _terms(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.UnaryOp):
        return _terms(node.operand)
    return (
        _terms(node.left) + _terms(node.right) if isinstance(node, ast.BinOp) and _is_a_sum(node) else [node]
    )
