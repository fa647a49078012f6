"""Tiny positions that show whether a search is minimax or expectimax to depth k. See docs/marks.md."""
