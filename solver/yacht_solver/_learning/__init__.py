"""For learning agents: many games as arrays, grading a policy over them, and data sets."""
