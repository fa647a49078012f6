"""`check` and `pack`, which a student runs at home in any kit. No verdict depends on this folder."""
