"""The Gradescope autograder."""
