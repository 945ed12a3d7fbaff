"""The right and wrong submissions in tests/submissions/, and a way to grade one."""

import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import graders

FOLDER = Path(__file__).parent / "submissions"


@dataclass(frozen=True)
class Sample:
    id: str
    exercise: str
    expect: str
    why: str
    code: str
    mistake: str | None = None
    also: list = field(default_factory=list)
    files: dict = field(default_factory=dict)

    def __str__(self):
        return self.id

    @property
    def is_right(self):
        return self.expect == "pass"

    @property
    def true_names(self):
        return {self.mistake, *self.also} - {None}

    def grade(self, seed=0):
        with tempfile.TemporaryDirectory() as folder:
            for name, code in {f"{self.exercise}.py": self.code, **self.files}.items():
                Path(folder, name).write_text(code, encoding="utf-8")
            report = graders.grade(
                folder, exercises=[self.exercise], seed=seed, isolation="process"
            )
        return report.exercises[0]


def samples(files=None):
    return [
        Sample(**case)
        for file in files or sorted(FOLDER.glob("*.toml"))
        for case in tomllib.loads(Path(file).read_text(encoding="utf-8"))["case"]
    ]
