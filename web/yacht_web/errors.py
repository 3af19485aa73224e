"""Why a request gets no answer. Bad input is the library's `InputError`, and a 400."""


class StatusError(Exception):
    """A refusal with an HTTP status of its own."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class PendingError(Exception):
    """The answer needs a long solve, which has come this far."""

    def __init__(self, task: str, progress: float) -> None:
        super().__init__(task)
        self.task, self.progress = task, progress
