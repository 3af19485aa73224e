"""The `yacht` command: it reads the input, calls `yacht_solver`, and shows the answer."""
