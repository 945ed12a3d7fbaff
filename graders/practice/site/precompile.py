"""Runs in Pyodide during a build, since bytecode suits only the Python that made it.

It imports all that the page will need, which also proves that it can be imported there. Then it
puts bytecode in place of the source of each module that was loaded.
"""

import importlib
import importlib.util
import io
import marshal
import pkgutil
import sys
import zipfile
from pathlib import Path

LIBRARY = "/kata"
"""Where the page unpacks the archives."""
PACKAGES = (
    *("authoring", "grading/feedback", "grading/submission"),
    *("katas/_pca", "practice/site/worker"),
)
IMPORTED_LATE = (
    "compression.zstd difflib fsrs graders.course.recording jinja2.ext numpy.ma numpy.random "
    "numpy.typing shutil traceback tracemalloc"
)
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)
"""The header of bytecode that is never compared with a source."""
WITH_DOCSTRINGS = ("numpy/", "graders/")
"""These read their own docstrings, and a learner may ask for `help(np.mean)`."""
ZSTD_LEVEL = 13
"""A higher one saves little, and makes a build much slower."""


def main(folder: Path) -> None:
    for name in ("libraries", "engine"):
        with zipfile.ZipFile(folder / f"{name}.zip") as archive:
            archive.extractall(LIBRARY)
    sys.path.append(LIBRARY)
    modules = IMPORTED_LATE.split()
    for package in PACKAGES:
        prefix = f"graders/{package}/".replace("/", ".")
        found = pkgutil.walk_packages([f"{LIBRARY}/graders/{package}"], prefix)
        modules += [module.name for module in found]
    for module in modules:
        importlib.import_module(module)
    loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    stdlib = next(path for path in sys.path if path.endswith(".zip"))
    for name, root in {"stdlib.zip": stdlib, "engine.zip": LIBRARY}.items():
        (folder / name).write_bytes(_compiled(folder / name, root, loaded, zipfile.ZIP_DEFLATED))
    # NumPy's binaries repeat one another, so they shrink most when they are compressed as one.
    libraries = _compiled(folder / "libraries.zip", LIBRARY, loaded, zipfile.ZIP_STORED)
    zstd = sys.modules["compression.zstd"]
    (folder / "libraries.zip.zst").write_bytes(zstd.compress(libraries, ZSTD_LEVEL))
    (folder / "libraries.zip").unlink()


def _compiled(file: Path, root: str, loaded: set[str | None], compression: int) -> bytes:
    result = io.BytesIO()
    with zipfile.ZipFile(file) as sources, zipfile.ZipFile(result, "w") as archive:
        for name in sources.namelist():
            content = sources.read(name)
            # The source of a codec is mostly comments, so its bytecode is the smaller.
            if name.endswith(".py") and (f"{root}/{name}" in loaded or "encodings/" in name):
                level = 0 if name.startswith(WITH_DOCSTRINGS) else 2
                code = compile(content, f"{root}/{name}", "exec", dont_inherit=True, optimize=level)
                name += "c"
                content = importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)
            archive.writestr(zipfile.ZipInfo(name), content, compression, 9)
    return result.getvalue()


if __name__ == "__main__":
    main(Path("/archives"))
