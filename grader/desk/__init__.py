"""The review desk: the queue, what the staff can do about an item, and the web app in `web/`."""
