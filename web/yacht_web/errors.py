"""Why a request gets no answer. Bad input is the library's `InputError`, and a 400."""

from yacht_solver.language import said, to_say


class StatusError(Exception):
    """A refusal with an HTTP status of its own."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(said(message))
        self.status = status


class DeletedError(StatusError):
    """The game can be brought back."""

    def __init__(self, game_id: str) -> None:
        super().__init__(404, to_say("This game has been deleted. Bring it back to go on with it."))
        self.game_id = game_id
