"""Advice, reviews and history in words. `phrases` is their public face."""
