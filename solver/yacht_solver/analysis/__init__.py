"""What is made of values and chances: advice, strategies, reviews, statistics and guides.

Start at `adviser.py`.
"""
