"""The pca-kata graders. These names and `graders.authoring` are all that is public."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from graders.grading.from_a_path import grade
    from graders.practice.notebook import check, demo, hint, lesson, quiz, run, solution

__all__ = ["check", "demo", "grade", "hint", "lesson", "quiz", "run", "solution"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `kata --help` does not pay for the engine.
    if name in __all__:
        from importlib import import_module

        module = "graders.grading.from_a_path" if name == "grade" else "graders.practice.notebook"
        return getattr(import_module(module), name)
    raise AttributeError(f"module 'graders' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
