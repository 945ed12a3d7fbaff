"""When each question of the quiz is due again, as FSRS schedules it."""

from datetime import UTC, datetime
from typing import Any

from graders.practice import storage
from graders.practice.workspace import Workspace
from graders.questions import all_keys


class Memory:
    """Outside a workspace it lasts for one quiz."""

    def __init__(self, workspace: Workspace | None):
        self._file = workspace and workspace.state / "quiz.json"
        self._cards: dict[str, dict[str, Any]] = (
            self._file and storage.load(self._file, _parsed)
        ) or {}

    def is_due(self, key: str) -> bool:
        card = self._cards.get(key)
        return bool(card and (card["missed"] or datetime.fromisoformat(card["due"]) <= _now()))

    def rank(self, key: str) -> tuple[int, str]:
        """Missed questions come first, then due ones, then new ones, then the rest by date."""
        if (card := self._cards.get(key)) is None:
            return 2, ""
        return 0 if card["missed"] else 1 if self.is_due(key) else 3, card["due"]

    def record(self, key: str, *, is_right: bool) -> None:
        from fsrs import Card, Rating, Scheduler

        # A quiz is not repeated within minutes, so a right answer goes straight to days.
        scheduler = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
        stored: Any = self._cards.get(key)
        card = Card.from_dict(stored) if stored else Card()
        card, _ = scheduler.review_card(card, Rating.Good if is_right else Rating.Again, _now())
        self._cards[key] = {**card.to_dict(), "missed": not is_right}
        if self._file:
            storage.save(self._file, cards=self._cards)

    @property
    def is_empty(self) -> bool:
        return not self._cards


def count_due(workspace: Workspace) -> int:
    memory = Memory(workspace)
    return 0 if memory.is_empty else sum(map(memory.is_due, all_keys(workspace.catalog.exercises)))


def _parsed(stored: dict[str, Any]) -> dict[str, dict[str, Any]]:
    fields = {"card_id", "state", "step", "stability", "difficulty", "due", "last_review", "missed"}
    cards = dict(stored["cards"])
    if not all(
        fields <= set(it) and datetime.fromisoformat(it["due"]).tzinfo for it in cards.values()
    ):
        raise ValueError("a card is incomplete")
    return cards


def _now() -> datetime:
    return datetime.now(UTC)
