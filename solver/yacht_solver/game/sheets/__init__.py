"""Score sheets as people keep them: file, then grid, then labels and columns, then cards."""
