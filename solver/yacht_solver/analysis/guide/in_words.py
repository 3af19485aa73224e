"""The words around a guide's lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from yacht_solver.language import said, to_say
from yacht_solver.rules.dice import spaced

if TYPE_CHECKING:
    from yacht_solver.analysis.guide.guide import Guide, GuideLine

GUIDE_PARTS = {"keeping": to_say("While you may roll again"), "writing": to_say("When you stop")}


def guide_title(guide: Guide) -> str:
    return said("A guide to {title}", title=guide.rules.local_title)


def guide_score(guide: Guide) -> str:
    return said(
        "These {lines} lines average {score:.1f} points, which is {loss:.1f} below perfect play. "
        "A line's worth is the points a game that you would lose without it, so learn the dearest "
        "first.",
        lines=len(guide.lines),
        score=guide.expected_score,
        loss=guide.loss,
    )


def guide_deed(guide: Guide, line: GuideLine) -> str:
    """Say what a line does with its example."""
    if line.box:
        return guide.rules.box(line.box).local_label
    return said("keep {dice}", dice=spaced(line.keep)) if line.keep else said("keep none")
