"""What a reading of a sheet has to say, held back until that reading is chosen."""

from yacht_solver.language import said
from yacht_solver.reporter import Reporter


class Remarks:
    def __init__(self) -> None:
        self._warnings: list[str] = []
        self._notes: list[str] = []
        self.accounted_for: set[int] = set()  # Columns whose numbers a remark has explained.

    def warning(self, english: str, **arguments: object) -> None:
        self._warnings.append(said(english, **arguments))

    def notice(self, english: str, **arguments: object) -> None:
        self._notes.append(said(english, **arguments))

    def tell(self, reporter: Reporter) -> None:
        for message in self._notes[:10]:
            reporter.announce(message)
        for message in self._warnings[:40]:
            reporter.warn(message)
