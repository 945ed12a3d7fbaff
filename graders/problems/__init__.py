"""What each graded function is asked. A module per exercise lists its PROBLEMS."""
