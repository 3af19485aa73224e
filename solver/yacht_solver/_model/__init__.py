"""The rules compiled once: what is legal, what it pays, and how states are numbered."""
