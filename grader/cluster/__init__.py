"""Run the jobs on a Dask cluster. No file system is shared: all that a job needs travels with it."""
