"""Pac-Man's checks. Each runs over a link, at home and at marking; `grader.pacman` adds what is hidden."""
