"""What every assignment checks with: findings, plans, the link to student code. It knows no game."""
