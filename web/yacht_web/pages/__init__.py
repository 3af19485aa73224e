"""The screens: one module for each, with its template of the same name."""
