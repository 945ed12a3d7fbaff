"""The schedule of the quiz, kept in a workspace."""

from datetime import datetime
from typing import Any

from graders.course.questions import all_keys
from graders.course.scheduling import Schedule
from graders.practice import storage
from graders.practice.workspace import Workspace


class QuizHistory(Schedule):
    """A schedule that is stored after each answer. Outside a workspace it lasts for one quiz."""

    def __init__(self, workspace: Workspace | None):
        self._file = workspace and workspace.state / "quiz.json"
        super().__init__(self._stored())

    def record(self, key: str, *, is_right: bool) -> None:
        """Add an answer to the file as it is now, since another quiz may have written to it."""
        if not self._file:
            super().record(key, is_right=is_right)
            return
        with storage.locked(self._file):
            self.cards |= self._stored()
            super().record(key, is_right=is_right)
            storage.save(self._file, cards=self.cards)

    def _stored(self) -> dict[str, dict[str, Any]]:
        return (self._file and storage.load(self._file, _parsed)) or {}


def count_due(workspace: Workspace) -> int:
    history = QuizHistory(workspace)
    return sum(map(history.is_due, all_keys(workspace.catalog.exercises))) if history.cards else 0


def _parsed(stored: dict[str, Any]) -> dict[str, dict[str, Any]]:
    cards = dict(stored["cards"])
    if not all(map(_is_whole, cards.values())):
        raise ValueError("a card is damaged")
    return cards


def _is_whole(card: dict[str, Any]) -> bool:
    dates = [datetime.fromisoformat(card[field]) for field in ("due", "last_review")]
    return (
        all(date.tzinfo for date in dates)
        and min(card["stability"], card["difficulty"]) > 0
        and card["state"] in (1, 2, 3)
        and isinstance(card["card_id"], int)
        and isinstance(card["step"], int | None)
        and isinstance(card["missed"], bool)
    )
