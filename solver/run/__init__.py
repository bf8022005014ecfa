"""What runs the passes: threads, Dask, checkpoints and the work folder."""
