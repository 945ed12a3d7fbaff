"""Builds the zip that Gradescope takes as an autograder."""

import io
import shlex
import sys
import zipfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from graders.catalog import PACKAGE

HERE = Path(__file__).parent
NEEDED = ("click", "matplotlib", "numpy", "psutil")
LEFT_OUT = {"_data", "__pycache__", "lesson.md"}


def build(grade_options: Sequence[str], extra_requirements: Sequence[str]) -> bytes:
    """It holds these graders, pinned to the libraries in use here, and no solutions."""
    settings = {
        "@PYTHON@": "{}.{}".format(*sys.version_info),
        "@OPTIONS@": shlex.join(grade_options),
    }
    pins = [f"{name}=={version(name)}" for name in NEEDED]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:

        def add(name: str, data: str | bytes, mode: int = 0o644) -> None:
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, (0o100000 | mode) << 16  # a Unix file
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)

        for name in ("setup.sh", "run_autograder"):
            script = (HERE / name).read_text(encoding="utf-8")
            for placeholder, value in settings.items():
                script = script.replace(placeholder, value)
            add(name, script, 0o755)
        add("requirements.txt", "\n".join([*pins, *extra_requirements]) + "\n")
        for file in sorted(PACKAGE.rglob("*")):
            path = file.relative_to(PACKAGE)
            if file.is_file() and LEFT_OUT.isdisjoint(path.parts):
                add(f"graders/{path.as_posix()}", file.read_bytes())
    return content.getvalue()
