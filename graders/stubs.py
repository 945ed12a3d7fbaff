"""Stubs, generated from the solutions: imports, signatures and docstrings."""

import ast

from graders.catalog import Exercise


def stub(exercise: Exercise) -> str:
    source = exercise.solution
    lines = source.splitlines()
    module = ast.parse(source)
    header = f'"""{ast.get_docstring(module)}\n\n{exercise.track.fine_print}"""'
    imports = [
        ast.unparse(node) for node in module.body if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    functions = [
        "\n".join(
            [*lines[node.lineno - 1 : node.body[0].end_lineno], "    raise NotImplementedError"]
        )
        for node in module.body
        if isinstance(node, ast.FunctionDef) and node.name in exercise.functions
    ]
    return "\n\n\n".join([header + "\n\n" + "\n".join(imports), *functions]) + "\n"
