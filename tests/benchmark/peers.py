"""The same assignment for other graders: six assertions about pca_svd, on one input."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

from tests.helpers import CATALOG

SOLUTION = CATALOG.find("pca_svd").solution
SETUP = """\
import numpy as np
X = np.random.default_rng(0).normal(size=(20, 5))
Z, components, explained, mean = pca_svd(X, 3)
Xc = X - X.mean(axis=0)
"""
ASSERTIONS = """\
assert Z.shape == (20, 3)
assert components.shape == (5, 3)
assert np.allclose(mean, X.mean(axis=0))
assert np.allclose(components.T @ components, np.eye(3))
assert np.allclose(Z, Xc @ components)
assert np.allclose(explained, np.linalg.svd(Xc)[1][:3] ** 2 / 19)
"""
BODY = textwrap.indent(f"from pca_svd import pca_svd\n{SETUP}{ASSERTIONS}", "    ")


def tool(name):
    return str(Path(sys.executable).with_name(name))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def plain_pytest(folder):
    write(folder, {"pca_svd.py": SOLUTION, "test_pca.py": f"def test_pca():\n{BODY}"})
    # As it would be for someone who has no plugins installed.
    return [tool("pytest"), "-q", "--disable-plugin-autoload"], folder


def check50(folder):
    checks = f'import sys\nimport check50\n\n@check50.check()\ndef pca():\n    """pca_svd"""\n    sys.path.insert(0, ".")\n{BODY}'
    files = {"checks/.cs50.yaml": "check50: true\n", "checks/__init__.py": checks}
    write(folder, files | {"work/pca_svd.py": SOLUTION})
    return [tool("check50"), "--dev", str(folder / "checks"), "-o", "ansi"], folder / "work"


def otter(folder):
    test = f"OK_FORMAT = False\nname = 'q1'\nfrom otter.test_files import test_case\n\n@test_case(points=1)\ndef test_pca(pca_svd):\n{textwrap.indent(SETUP + ASSERTIONS, '    ')}"
    write(folder, {"pca_svd.py": SOLUTION, "tests/q1.py": test})
    return [tool("otter"), "check", "pca_svd.py"], folder


def nbgrader(folder):
    def cell(name, source, **flags):
        marks = {"grade_id": name, "schema_version": 3, "locked": False, **flags}
        return {
            "cell_type": "code",
            "id": name,
            "source": source,
            "outputs": [],
            "execution_count": None,
            "metadata": {"nbgrader": marks},
        }

    cells = [
        cell("answer", SOLUTION, grade=False, solution=True),
        cell("tests", SETUP + ASSERTIONS, grade=True, solution=False, points=1),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    text = json.dumps(notebook | {"cells": cells})
    write(folder, {"source/hw/pca.ipynb": text, "submitted/student/hw/pca.ipynb": text})
    generate = [tool("nbgrader"), "generate_assignment", "hw"]
    subprocess.run(generate, cwd=folder, check=True, capture_output=True)
    return [tool("nbgrader"), "autograde", "hw", "--force"], folder
