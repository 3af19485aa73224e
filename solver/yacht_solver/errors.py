"""The errors for bad input, the messages that they hold, and the phrases that those share."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import TypeVar

from yacht_solver.language import said, to_say

Value = TypeVar("Value")


class Name(str):
    """A box or a setting as it is typed. A page shows its label instead."""

    __slots__ = ()


class Message:
    """A message is worded only when it is shown. An argument may be a Message too."""

    def __init__(self, id: str, /, **arguments: object) -> None:
        self.id, self.arguments = id, arguments

    def __str__(self) -> str:
        return said(self.id, **self.arguments)

    def __repr__(self) -> str:
        return f"<Message {str(self)!r}>"

    def with_labels(self, labels: Mapping[str, str]) -> "Message":
        """Call boxes and settings by these labels. What a user typed stays as it is."""

        def labelled(argument: object) -> object:
            if isinstance(argument, Message):
                return argument.with_labels(labels)
            return labels.get(argument, argument) if isinstance(argument, Name) else argument

        return Message(self.id, **{key: labelled(each) for key, each in self.arguments.items()})


class InputError(ValueError):
    """Dice, a card, rules or a file that can't be used. The message gives cause and remedy.

    `missing` names the argument to add, when leaving it out is the only fault. `labels` are those
    of a score sheet that name no box, if naming them would let it be read. `message` has
    the words apart from their `arguments`, and `presets` are any rules that the sheet would fit.

    >>> Rules.load("yahtzee").parse_dice("44127")
    Traceback (most recent call last):
    yacht_solver.InputError: The dice '44127' hold a 7. Faces run from 1 to 6.
    """

    __module__ = "yacht_solver"

    def __init__(
        self,
        message: str | Message,
        missing: str | None = None,
        labels: Iterable[str] = (),
        **arguments: object,
    ) -> None:
        self.message = message if isinstance(message, Message) else Message(message, **arguments)
        super().__init__(str(self.message))
        self.missing, self.labels = missing, tuple(labels)
        self.presets: tuple[str, ...] = ()

    def reworded(self, message: Message) -> "InputError":
        """Give the same fault in other words."""
        error = InputError(message, self.missing, self.labels)
        error.presets = self.presets
        return error


class RefusedError(InputError):
    """A `Reporter` raises this to refuse a job that is too long or too big.

    >>> class Impatient(Reporter):
    ...     def plan(self, job):
    ...         raise RefusedError("{task} would take a while.", task=job.task)
    >>> solve("crag", reporter=Impatient())
    Traceback (most recent call last):
    yacht_solver.RefusedError: Solving Crag would take a while.
    """

    __module__ = "yacht_solver"


class PendingError(Exception):
    """A reporter has put a long solve off to the background, where it has come this far."""

    def __init__(self, task: str, progress: float) -> None:
        super().__init__(task)
        self.task, self.progress = task, progress


class NoNumbaError(InputError):
    """The work needs the compiled form of the engine."""


@contextmanager
def located(place: str | Message) -> Iterator[None]:
    """Put a place, such as a file or a line, in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        message = Message("{place}: {fault}", place=place, fault=error.message)
        raise error.reworded(message) from None


def quoted(value: object) -> str:
    """Cut a user's input short, and make it safe to print."""
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:76]}...{text[-1]}"


def all_of(items: Iterable[object]) -> object:
    return _series(items, to_say("{most} and {last}"))


def one_of(items: Iterable[object]) -> object:
    return _series(items, to_say("{most} or {last}"))


def _series(items: Iterable[object], ending: str) -> object:
    *most, last = items
    if not most:
        return last
    commas = ", ".join(f"{{item{number}}}" for number in range(len(most)))
    joined = Message(commas, **{f"item{number}": item for number, item in enumerate(most)})
    return Message(ending, most=joined, last=last)


def listed(items: Iterable[object], last: str = "and") -> str:
    return str(one_of(items) if last == "or" else all_of(items))


def suggestion(text: str, choices: Iterable[str]) -> str:
    """Return ' Did you mean ...?' for a near miss, and otherwise nothing."""
    from difflib import get_close_matches

    close = get_close_matches(text[:80], list(choices), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def of_type(value: Value, kind: type, what: str, remedy: str) -> Value:
    if not isinstance(value, kind):
        raise InputError(f"{quoted(value)} is not {what}. {remedy}.")
    return value


def whole_number(value: object, what: str, low: int, high: int) -> int:
    if type(value) is int and low <= value <= high:  # Every die of a record comes this way.
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if (
        isinstance(value, int | Integral)
        and not isinstance(value, bool)
        and low <= int(value) <= high
    ):
        return int(value)
    raise InputError(
        "{what} can't be {value}. Give a whole number from {low} to {high}.",
        what=Message(what),
        value=quoted(value),
        low=low,
        high=high,
    )
