"""What `strongsolve batch` is made of: the file of jobs, their processes, and the summary."""
