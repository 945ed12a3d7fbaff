"""Reads a learner's picture, and saves a demo's. The site has neither Pillow nor Matplotlib."""

import io
from pathlib import Path

import numpy as np

from graders.authoring.numerics.measures import Array
from graders.common.errors import KataError
from graders.practice.demos.drawing import CREATOR, Drawing, Line, Pixels, Polygons, Text
from graders.practice.demos.lab import without_numpy_warnings

LONGEST_SIDE = 480
POINTS_PER_INCH = 72
"""One unit of a drawing is one point."""
ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def read_picture(path: Path) -> Array:
    """Return a picture's shades of grey, from 0 to 1, shrunk to a size that is quick to use."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as image:
            upright = ImageOps.exif_transpose(image)
            if (values := np.asarray(upright)).max() > 255:  # converting would make those white
                upright = Image.fromarray(np.round(values / values.max() * 255).astype(np.uint8))
            paper = Image.new("RGBA", upright.size, "white")
            grey = Image.alpha_composite(paper, upright.convert("RGBA")).convert("L")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise KataError(f"'{path}' cannot be read as a picture: {error}") from None
    grey.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    pixels: Array = np.asarray(grey) / 255
    if min(pixels.shape) < 2 or not pixels.any():
        raise KataError(f"'{path}' is too small or all black, so there is nothing to compress.")
    return pixels


@without_numpy_warnings()
def encode(drawing: Drawing, kind: str) -> bytes:
    """Return the drawing as the content of a png, svg or pdf file."""
    if kind == "svg":
        return drawing.as_svg().encode()
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure

    figure = Figure((drawing.width / POINTS_PER_INCH, drawing.height / POINTS_PER_INCH), dpi=144)
    axes = figure.add_axes((0, 0, 1, 1))
    for layer, (left, top, shape) in enumerate(drawing.placed):
        match shape:
            case Line(points, colour, width, is_dashed):
                x, y = (points + np.array([left, top])).T
                axes.plot(x, y, "--" if is_dashed else "-", c=colour, lw=width, zorder=layer)
            case Polygons(outline, centres, colour):
                corners = centres[:, None] + outline + np.array([left, top])
                axes.add_collection(PolyCollection(list(corners), fc=colour, zorder=layer))
            case Text():
                axes.text(
                    *(left + shape.x, top + shape.y, shape.words),
                    size=0.92 * shape.size,  # its font is wider than a browser's
                    ha=ALIGNMENTS[shape.anchor],
                    rotation=90 * shape.is_upright,
                    rotation_mode="anchor",
                    parse_math=False,
                    zorder=layer,
                )
            case Pixels(grey, x, y, width, height):
                box = (left + x, left + x + width, top + y + height, top + y)
                axes.imshow(grey, "gray", vmin=0, vmax=1, extent=box, aspect="auto", zorder=layer)
    axes.set(xlim=(0, drawing.width), ylim=(drawing.height, 0))
    axes.set_axis_off()
    figure.savefig(content := io.BytesIO(), format=kind, metadata={"Creator": CREATOR})
    return content.getvalue()
