"""A line chart in SVG, with a logarithmic scale and each line named at its end."""

import math
from collections.abc import Mapping, Sequence
from html import escape

WIDTH, HEIGHT = 760, 380
LEFT, RIGHT, TOP, BOTTOM = 60, 470, 50, 325
LINE_HEIGHT = 16
GREY = "#57606a"
COLOURS = ("#0072b2", "#009e73", "#8250df", "#cc79a7", "#24292f", "#c58200", "#d55e00")


def text(x: float, y: float, content: str, anchor: str = "start", colour: str = GREY) -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(content)}</text>'


def lines(title: str, axis: str, labels: Sequence[str], series: Mapping[str, Sequence[float]]) -> str:
    powers = [math.log2(value) for values in series.values() for value in values]
    low, high = math.floor(min(powers)), math.floor(max(powers)) + 1

    def x_of(column: int) -> float:
        return LEFT + (RIGHT - LEFT) * column / max(1, len(labels) - 1)

    def y_of(value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (math.log2(value) - low) / (high - low)

    parts = ['<rect width="100%" height="100%" fill="white"/>', text(LEFT, 22, title, colour="#24292f")]
    for tick in (2**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{LEFT} {y_of(tick):.0f}H{RIGHT}" stroke="#d8dee4"/>')
        parts.append(text(LEFT - 10, y_of(tick), f"{tick:g}", "end"))
    parts += [text(x_of(column), BOTTOM + 16, label, "middle") for column, label in enumerate(labels)]
    parts.append(text((LEFT + RIGHT) / 2, BOTTOM + 38, axis, "middle"))

    coloured = zip(series.items(), COLOURS, strict=False)
    name_y = float(BOTTOM + LINE_HEIGHT)
    for (name, values), colour in sorted(coloured, key=lambda line: line[0][1][-1]):
        points = [(round(x_of(column)), round(y_of(value))) for column, value in enumerate(values)]
        path = "L".join(f"{x} {y}" for x, y in points)
        parts.append(f'<path d="M{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points]
        name_y = min(points[-1][1], name_y - LINE_HEIGHT)
        parts.append(text(RIGHT + 12, name_y, f"{name}: {values[-1]:.0f}", colour=colour))

    size = f'width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])
