"""The one engine: it has each input answered once, and judges the answers. It needs only NumPy."""
