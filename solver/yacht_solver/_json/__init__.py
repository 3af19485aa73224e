"""What other programs ask, and what they are answered."""
