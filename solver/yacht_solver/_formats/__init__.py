"""Games and answers as text: records, score sheets, JSON and saved games."""
