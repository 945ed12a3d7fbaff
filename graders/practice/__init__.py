"""A learner's workspace, and everything that helps them through it."""
