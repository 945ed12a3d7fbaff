"""Grading a class: LMS downloads, batches, gradebooks and Gradescope."""
