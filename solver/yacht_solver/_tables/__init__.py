"""Whole tables: running the kernels layer by layer, and keeping what they make."""
