"""Submissions whose right marks are known: correct ones, and wrong or cheating edits of them."""
