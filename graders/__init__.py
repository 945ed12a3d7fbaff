"""The pca-kata graders. `grade` is the only public name."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from graders.api import grade

__all__ = ["grade"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `kata --help` does not pay for the engine.
    if name == "grade":
        from graders.api import grade

        return grade
    raise AttributeError(f"module 'graders' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
