"""Which tables to solve, and keeping them: in a `Solution`, and in the cache folder."""
