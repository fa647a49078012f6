"""The board, the rules and the bots."""
