"""The group of all commands, and what each kind of error looks like to its user."""

import os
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
            for command in import_module(f"{__package__}.{module}").COMMANDS:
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


def run() -> int:
    """Run the command that the arguments name, and return its exit status."""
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
