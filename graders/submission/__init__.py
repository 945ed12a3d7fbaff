"""Finding a learner's files, and running them in another process."""
