"""`python -m grader play`: a person plays a lab's game in a page. A lab's play.py needs only these names."""

from grader.student.lab.play.sitting import DRAWN, LOST, WON, GameOver, Gesture, Opponent, Playable, Sitting

__all__ = ["DRAWN", "LOST", "WON", "GameOver", "Gesture", "Opponent", "Playable", "Sitting"]
