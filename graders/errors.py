"""The errors that end a command with a message, and the exit status of each."""


class KataError(Exception):
    """Wrong usage, or input that cannot be read. The message names the cause."""

    exit_status = 2


class GraderError(KataError):
    """A fault of ours, which is never scored against the learner."""

    exit_status = 3
