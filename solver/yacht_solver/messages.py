"""A message before it is shown: its id, which is its English, and its arguments."""

from collections.abc import Iterable, Mapping

from yacht_solver.language import said, to_say


class Name(str):
    """A box or a setting as it is typed. A page shows its label instead."""

    __slots__ = ()


class Message:
    """Words that can still be changed for whoever reads them. An argument may be a Message too.

    >>> try:
    ...     Scorecard(Rules.load("yahtzee"), {"full_house": 24})
    ... except InputError as error:
    ...     message = error.message
    >>> message.id
    "{box} can't hold {points}. It takes {amounts}."
    >>> print(message.with_labels({"full_house": "Full House"}))
    Full House can't hold 24. It takes 0 or 25.
    """

    __module__ = "yacht_solver"

    def __init__(self, id: str, /, **arguments: object) -> None:
        self.id, self.arguments = id, arguments

    def __str__(self) -> str:
        return said(self.id, **self.arguments)

    def __repr__(self) -> str:
        return f"<Message {str(self)!r}>"

    def with_labels(self, labels: Mapping[str, str]) -> "Message":
        """With boxes and settings called by these labels. What a user typed stays as it is."""

        def labelled(argument: object) -> object:
            if isinstance(argument, Message):
                return argument.with_labels(labels)
            return labels.get(argument, argument) if isinstance(argument, Name) else argument

        return Message(self.id, **{key: labelled(each) for key, each in self.arguments.items()})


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
