"""The ways to run a learner's code, behind one protocol."""
