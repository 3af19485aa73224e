"""The rules as arrays: numbered states, the moves between them, and the plan of a turn."""
