"""The words around a guide's lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yacht_solver._guide.guide import Guide

GUIDE_PARTS = {"keeping": "While you may roll again", "writing": "When you stop"}


def guide_score(guide: Guide) -> str:
    return (
        f"These {len(guide.lines)} lines average {guide.expected_score:.1f} points, which is "
        f"{guide.loss:.1f} below perfect play. A line's worth is the points a game that you would "
        "lose without it, so learn the dearest first."
    )
