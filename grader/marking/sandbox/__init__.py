"""Run student code in a contained child process, under limits that are measured from outside."""
