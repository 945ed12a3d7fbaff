"""Installs the wheel on other Pythons, BLAS libraries and Windows, and runs `tour` on each.

It needs micromamba, and Wine for Windows. KATA_PLATFORMS picks some by name.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.helpers import ROOT

PLATFORMS = {
    "oldest": ["python=3.11"],
    "3.12": ["python=3.12"],
    "3.13": ["python=3.13"],
    "3.14": ["python=3.14"],
    "mkl": ["python=3.13", "numpy", "libblas=*=*mkl"],
    "netlib": ["python=3.13", "numpy", "libblas=*=*netlib"],
    "windows": ["python=3.12", "--platform", "win-64"],
}


def must(*command, **environment):
    done = subprocess.run([*map(str, command)], env=os.environ | environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[-2000:]


def lower_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [requirement.replace(">=", "==") for requirement in project["dependencies"]]


def install(name, prefix, wheel):
    """Returns the command that starts its Python, and what that needs in its environment."""
    create = ["micromamba", "create", "-qyp", prefix, "-c", "conda-forge", "pip"]
    must(*create, *PLATFORMS[name], CONDA_OVERRIDE_WIN="10")
    if name != "windows":
        must(
            prefix / "bin/python",
            "-m",
            "pip",
            "install",
            wheel,
            *lower_bounds() * (name == "oldest"),
        )
        return [prefix / "bin/python"], {}
    target = ["--target", prefix / "Lib/site-packages", "--python-version", "3.12"]
    binaries = ["--platform", "win_amd64", "--only-binary", ":all:"]
    must(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", wheel.parent, "pylatexenc")
    must(
        sys.executable,
        "-m",
        "pip",
        "install",
        *target,
        *binaries,
        "-f",
        wheel.parent,
        wheel,
        "colorama",
    )
    (prefix / "DLLs/_wmi.pyd").unlink()  # it hangs under Wine
    wine = {
        "WINEPREFIX": str(prefix / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b",
    }
    must("wine", "winecfg", "-v", "win10", **wine)
    return ["wine", prefix / "python.exe"], wine


def run():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        must(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, ROOT)
        shutil.copytree(ROOT / "tests", folder / "tests")
        [wheel] = folder.glob("*.whl")
        for name in os.environ.get("KATA_PLATFORMS", "").split() or PLATFORMS:
            python, environment = install(name, folder / name, wheel)
            command = [*python, "-m", "tests.audit.tour"]
            pipes = {
                "stdin": subprocess.PIPE,
                "stdout": subprocess.PIPE,
                "stderr": subprocess.STDOUT,
            }
            done = subprocess.run(command, cwd=folder, env=os.environ | environment, **pipes)
            print(f"{name}: {done.stdout.decode(errors='replace').strip()}", flush=True)
            if done.returncode:
                yield f"{name} exits with {done.returncode}"
            shutil.rmtree(folder / name)
