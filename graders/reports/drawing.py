"""Places a picture's points on a canvas, at one scale for both axes."""

from typing import NamedTuple

from graders.reports.record import Layer, Picture

WIDTH, HEIGHT, MARGIN = 300, 220, 16


class Canvas(NamedTuple):
    layers: list[tuple[Layer, list[tuple[float, float]]]]
    origin: tuple[float, float]


def place(picture: Picture) -> Canvas:
    points = [point for layer in picture.layers for point in layer.points]
    xs, ys = ([float(point[axis]) for point in points] for axis in (0, 1))
    spans = (max(xs) - min(xs)) / (WIDTH - 2 * MARGIN), (max(ys) - min(ys)) / (HEIGHT - 2 * MARGIN)
    unit, middle = max(spans) or 1, ((max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2)

    def at(x: float, y: float) -> tuple[float, float]:
        right, up = (x - middle[0]) / unit, (y - middle[1]) / unit
        return round(WIDTH / 2 + right, 1), round(HEIGHT / 2 - up, 1)

    layers = [(layer, [at(*point) for point in layer.points]) for layer in picture.layers]
    return Canvas(layers, at(0, 0))
