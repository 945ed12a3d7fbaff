"""A script: a public function that puts a learner's class through some steps."""

import ast
import textwrap
from collections.abc import Mapping

from graders.common.light_dataclass import dataclass

USUAL_IMPORT = "import numpy as np"


@dataclass(frozen=True)
class Script:
    file_text: str
    """The whole of scripts.py."""
    node: ast.FunctionDef
    classes: dict[str, str]
    """The class that each of its leading parameters takes."""

    def as_lines(self, arguments: Mapping[str, str]) -> str:
        """Return Python that does what the script does, and whose last line gives its result.

        `arguments` holds an expression for each plain argument, by name.
        """
        given = {**self.classes, **arguments}
        returns = [node for node in ast.walk(self.node) if isinstance(node, ast.Return)]
        *steps, last = self.node.body[ast.get_docstring(self.node) is not None :]
        if returns == [last] and returns[0].value and not self.node.decorator_list:
            values = self._defaults() | given
            lines = [f"{name} = {value}" for name, value in values.items() if name != value]
            result = ast.unparse(returns[0].value)
            if isinstance(returns[0].value, ast.Tuple):
                result = result[1:-1]
            lines += [*map(self._text_of, steps), result]
        else:
            listed = [*self.classes.values(), *map("=".join, arguments.items())]
            lines = [self._text_of(self.node), "", f"{self.node.name}({', '.join(listed)})"]
        return "\n".join([*self._helpers(), *lines])

    def _defaults(self) -> dict[str, str]:
        parameters = self.node.args
        positional = [*parameters.posonlyargs, *parameters.args]
        pairs = [
            *zip(positional[::-1], parameters.defaults[::-1], strict=False),
            *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True),
        ]
        return {parameter.arg: ast.unparse(default) for parameter, default in pairs if default}

    def _helpers(self) -> list[str]:
        """Return the other statements of the file that the script needs, in their order."""
        others = [
            node for node in ast.parse(self.file_text).body if node.lineno != self.node.lineno
        ]
        needed: list[ast.stmt] = []
        names = _names_in(self.node)
        while fresh := [node for node in others if node not in needed and _bound(node) & names]:
            needed += fresh
            names = names.union(*map(_names_in, fresh))
        texts = [self._text_of(node) for node in others if node in needed]
        return [text for text in texts if text != USUAL_IMPORT]

    def _text_of(self, statement: ast.stmt) -> str:
        """Return a statement as written. A block ends in the blank line that a prompt needs."""
        text = ast.get_source_segment(self.file_text, statement, padded=True) or ""
        text = ast.unparse(statement) if getattr(statement, "decorator_list", ()) else text
        return textwrap.dedent(text) + "\n" * (
            hasattr(statement, "body") and statement != self.node
        )


def _names_in(statement: ast.stmt) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {node.id for node in stored if isinstance(node.ctx, ast.Store)}
