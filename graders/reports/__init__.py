"""One plain record of a grading, and a renderer for each format."""
