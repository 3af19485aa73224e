"""Numbers and users' text, fit to show."""

from yacht_solver.language import figure, plural, said

PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)  # Every report of scores gives these.

# Control characters and direction overrides, which could steer a terminal or reorder a page.
_UNSAFE = [*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_HARMLESS = dict.fromkeys(_UNSAFE, "?") | dict.fromkeys([9, 10, 13, 0x2028, 0x2029], " ")


def percent(chance: float, digits: int = 2) -> str:
    """Write a chance as a percentage, which is never 0% or 100% unless it is so."""
    return said("{figure}%", figure=percentage(chance, digits))


def percentage(chance: float, digits: int = 2) -> str:
    least, form = 10**-digits, f".{digits}f"
    if 0 < 100 * chance < least:
        return f"<{figure(least, form)}"
    if 100 - least < 100 * chance < 100 - 1e-11:
        return f">{figure(100 - least, form)}"
    return figure(100 * chance, form)


def day_text(date: str) -> str:
    """Write a date that is given as YYYY-MM-DD in the way of the spoken language."""
    year, month, day = date.split("-")
    return said("{year}-{month}-{day}", year=year, month=month, day=day)


def games_text(count: int) -> str:
    return plural("{count:,} game", "{count:,} games", count)


def points_text(count: int) -> str:
    return plural("{count:,} point", "{count:,} points", count)


def wins_text(count: int) -> str:
    return plural("{count:,} win", "{count:,} wins", count)


def counted(count: int, noun: str) -> str:
    """Put a count before its noun. This works in English alone."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def shown(text: str) -> str:
    """Put a user's text on one line, and make it safe to show."""
    return text.translate(_HARMLESS)
