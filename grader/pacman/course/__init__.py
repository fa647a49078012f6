"""What is made for a Pac-Man course: starters, kit, handout and an example class."""
