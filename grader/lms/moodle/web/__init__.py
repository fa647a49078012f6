"""Moodle by its web services: `pull` fetches a class into a folder, and `push` saves the marks."""
