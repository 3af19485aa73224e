"""What a reading of a sheet has to say, held back until that reading is chosen."""

from yacht_solver._reporter import Reporter


class Remarks:
    def __init__(self) -> None:
        self._warnings: list[str] = []
        self._notes: list[str] = []
        self.accounted_for: set[int] = set()  # Columns whose numbers a remark has explained.

    def warn(self, message: str) -> None:
        self._warnings.append(message)

    def note(self, message: str) -> None:
        self._notes.append(message)

    def tell(self, reporter: Reporter) -> None:
        for message in self._notes[:10]:
            reporter.announce(message)
        for message in self._warnings[:40]:
            reporter.warn(message)
