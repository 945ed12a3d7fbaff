"""The kata command. Its modules import what a command needs only when that command runs."""

import atexit
import gc
import io
import os
import signal
import sys
from contextlib import ExitStack, suppress
from importlib import import_module

import click

from graders.common.errors import GraderError, KataError, unknown
from graders.common.plain import inert_in_logs, plain
from graders.version import VERSION

INTERRUPTED = 130
MODULES = ("grading", "practice", "explore", "classroom", "gradescope", "packs", "site")


class Commands(click.Group):
    """Loads commands as needed, and suggests the one that was meant, as Click does from 8.4."""

    def list_commands(self, context: click.Context) -> list[str]:
        self._load()
        return sorted(self.commands)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        self._load(until=name)
        if name not in self.commands and not (context.resilient_parsing or name.startswith("-")):
            context.fail(str(unknown("command", name, self.commands)))
        return self.commands.get(name)

    def _load(self, until: str = "") -> None:
        for module in (module for module in MODULES if until not in self.commands):
            for command in import_module(f"{__name__}.{module}").COMMANDS:
                self.add_command(command)


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="pca-kata")
@click.pass_context
def kata(context: click.Context) -> None:
    """Learn PCA and the SVD by writing them in NumPy.

    To begin, run `kata init my-kata`, and then `cd my-kata`. In that folder, `kata` with no command
    shows your progress and the next step.
    """
    if os.environ.get("NO_COLOR"):
        context.color = False
    if context.invoked_subcommand is None:
        from graders.cli.practice import show_board

        show_board()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # printing never raises
            # Windows gives a pipe an old code page, which has no Greek letters.
            if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that workers are stopped
    # Threads only slow the small matrices here, and take time to start.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Loading libraries makes many objects and little garbage.
    gc.set_threshold(200_000)
    sys.setswitchinterval(0.0005)  # a worker waits until a thread of ours has emptied its pipe
    last_of_all = ExitStack()
    atexit.register(last_of_all.close)  # whatever a library registers later runs before it
    status = _run()
    last_of_all.callback(_exit_at_once, status)
    sys.exit(status)


def _exit_at_once(status: int) -> None:
    """End the process without taking each module apart, which is slow and of no use."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)


def _run() -> int:
    try:
        return kata.main(prog_name="kata", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except KataError as error:
        return _complain(error)
    except OSError as error:
        place = f"'{error.filename2 or error.filename}': " if error.filename else ""
        return _complain(KataError(f"{place}{error.strerror or error}."))
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        return _complain(GraderError(f"This is a bug in pca-kata ({cause}). Please report it."))


def _complain(error: KataError) -> int:
    click.echo(inert_in_logs(f"Error: {plain(str(error))}"), err=True)
    return error.exit_status
