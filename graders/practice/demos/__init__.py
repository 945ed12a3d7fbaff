"""Pictures drawn with the learner's own code. Each module has `draw(lab, figure)`."""

NAMES = ("conditioning", "centering", "scree", "customers", "compression", "embeddings")
