"""A folder for each built-in exercise. No exercise imports another."""
