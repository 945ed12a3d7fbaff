"""Named mistakes, and the evidence that confirms each.

A module per exercise lists its MISTAKES, root causes before their echoes.
"""
