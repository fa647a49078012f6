"""What any assignment is handed out with: starters, the student's tools and a handout page."""
