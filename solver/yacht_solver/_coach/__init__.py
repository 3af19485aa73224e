"""Coaching: how players do over their saved games, and positions to practise."""
