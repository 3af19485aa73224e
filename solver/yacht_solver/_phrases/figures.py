"""Numbers and users' text, fit to show."""

# Control characters and direction overrides, which could steer a terminal or reorder a page.
_UNSAFE = [*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_HARMLESS = dict.fromkeys(_UNSAFE, "?") | dict.fromkeys([9, 10, 13, 0x2028, 0x2029], " ")


def percent(chance: float, digits: int = 2) -> str:
    """Never 0% or 100% unless it is so."""
    least = 10**-digits
    if 0 < 100 * chance < least:
        return f"<{least:.{digits}f}%"
    if 100 - least < 100 * chance < 100 - 1e-11:
        return f">{100 - least:.{digits}f}%"
    return f"{100 * chance:.{digits}f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shown(text: str) -> str:
    """A user's text on one line, and safe to show."""
    return text.translate(_HARMLESS)
