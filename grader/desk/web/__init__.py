"""`pacgrade serve`: the desk as a Flask app. `server.py` is the place to start reading."""
