"""The schedule of the quiz, kept in a workspace."""

from datetime import datetime
from typing import Any

from graders.practice import storage
from graders.practice.workspace import Workspace
from graders.questions import all_keys
from graders.scheduling import Schedule


class QuizHistory(Schedule):
    """Outside a workspace it lasts for one quiz."""

    def __init__(self, workspace: Workspace | None):
        self._file = workspace and workspace.state / "quiz.json"
        super().__init__((self._file and storage.load(self._file, _parsed)) or {})

    def record(self, key: str, *, is_right: bool) -> None:
        super().record(key, is_right=is_right)
        if self._file:
            storage.save(self._file, cards=self.cards)

    @property
    def is_empty(self) -> bool:
        return not self.cards


def count_due(workspace: Workspace) -> int:
    history = QuizHistory(workspace)
    return (
        0 if history.is_empty else sum(map(history.is_due, all_keys(workspace.catalog.exercises)))
    )


def _parsed(stored: dict[str, Any]) -> dict[str, dict[str, Any]]:
    fields = {"card_id", "state", "step", "stability", "difficulty", "due", "last_review", "missed"}
    cards = dict(stored["cards"])
    if not all(
        fields <= set(it) and datetime.fromisoformat(it["due"]).tzinfo for it in cards.values()
    ):
        raise ValueError("a card is incomplete")
    return cards
