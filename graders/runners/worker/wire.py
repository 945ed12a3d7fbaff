"""What both ends of the worker's pipes agree on."""

FRAME = "<BII"
"""What precedes each message from the worker: its kind, and the sizes of its header and blob."""
REPLY, PRINTED = 0, 1
PLACE = "\x1e"
"""Encloses, among what is printed, the line and file of the top-level statement that starts."""
OUT_OF_MEMORY = 112
"""An exit status."""
KEEP_GOING, START_AFRESH = 0, 113
"""What a worker in WebAssembly asks for after a list of requests, if not to exit."""
LAPACK_FAILED = ", though the matrix is finite, so this is a fault of LAPACK's"
"""Ends the message of such an error."""
