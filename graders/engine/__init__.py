"""The one engine: recorded calls go through the checks under pytest, and come out as a record."""
