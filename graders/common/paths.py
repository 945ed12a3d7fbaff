"""Where this package, the solutions and the user's cache lie. A sandbox hides them all."""

from pathlib import Path

PACKAGE = next(folder for folder in Path(__file__).parents if folder.name == "graders")
# A wheel carries the solutions inside the package; a checkout has them beside it.
_PACKAGED = PACKAGE / "_data" / "solutions"
SOLUTIONS = _PACKAGED if _PACKAGED.is_dir() else PACKAGE.parent / "solutions"


def user_cache() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("pca-kata", appauthor=False)
