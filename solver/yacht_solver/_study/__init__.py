"""Questions about whole strategies: exact statistics, simulation, grading, bulk values."""
