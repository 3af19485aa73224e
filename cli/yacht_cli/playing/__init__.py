"""The conversation of `yacht play`."""
