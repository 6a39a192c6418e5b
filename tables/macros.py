"""Jinja2 for the macros that every move draws, compiled to plainer Python than it writes for a page.

Such a macro takes its arguments by position, and its `a.b` is always an attribute, never a key.
"""

import re
from collections.abc import Callable
from typing import Any

import markupsafe
from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup

_needs_escaping = re.compile("[&<>'\"]").search


def escape(value: object) -> str:
    """What MarkupSafe gives, without wrapping each piece in a `Markup` that is only going to be joined."""
    if isinstance(value, str) and (type(value) is Markup or not _needs_escaping(value)):
        return value
    return str(value) if type(value) is int else markupsafe.escape(value)


def Macro(environment: Environment, body: Callable[..., str], *signature: Any) -> Callable[..., Markup]:
    return lambda *arguments: str.__new__(Markup, body(*arguments))


class PlainCode(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import Macro, escape")  # in place of Jinja's own

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if forward_caller or node.kwargs or node.dyn_args or node.dyn_kwargs:
            self.fail("A panel's macro passes arguments by position.", node.lineno)
        self.visit(node.node, frame)
        self.write("(")
        for argument in node.args:
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")


def plain(environment: Environment) -> Environment:
    """The same templates and globals, compiled apart."""
    overlay = environment.overlay()
    overlay.code_generator_class = PlainCode
    return overlay
