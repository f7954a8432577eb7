"""Draws the manual's chart of delay against load, as SVG."""

import math
from collections.abc import Mapping
from html import escape
from itertools import cycle

_WIDTH, _HEIGHT = 680, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 570, 45, 285
_DELAYS = 1, 10, 100, 1000
_COLOURS = "#b3402a", "#1d6b50", "#5b6470", "#8a5a00", "#5a3d99"


def draw_chart(lines: Mapping[str, Mapping[float, float]]) -> str:
    """Draw a line for each name, from its p99 in milliseconds at each rate of moves."""
    rates = sorted({rate for line in lines.values() for rate in line})

    def get_x(rate: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * rate / rates[-1], 1)

    parts = [
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#fff"/>',
        _draw_text(_LEFT, 24, "99 moves in 100 are shown within this time", "start"),
        _draw_text((_LEFT + _RIGHT) / 2, _HEIGHT - 12, "moves a second"),
        *(_draw_text(get_x(rate), _BOTTOM + 20, f"{rate:,g}") for rate in rates),
    ]
    for delay in _DELAYS:
        parts.append(f'<path d="M{_LEFT} {_get_y(delay)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_draw_text(_LEFT - 8, _get_y(delay) + 4, f"{delay:,} ms", "end"))
    for (name, line), colour in zip(lines.items(), cycle(_COLOURS)):
        if points := [(get_x(rate), _get_y(delay)) for rate, delay in line.items()]:
            path = "L".join(f"{x} {y}" for x, y in points)
            parts.append(f'<path d="M{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
            parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points]
            parts.append(_draw_text(points[-1][0] + 8, points[-1][1] + 4, name, "start", colour))
    size = f'width="{_WIDTH}" height="{_HEIGHT}" viewBox="0 0 {_WIDTH} {_HEIGHT}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    return "\n".join([start, *parts, "</svg>\n"])


def _get_y(delay: float) -> float:
    share = math.log(max(delay, _DELAYS[0]), _DELAYS[-1])
    return round(_BOTTOM - (_BOTTOM - _TOP) * min(share, 1), 1)


def _draw_text(x: float, y: float, text: str, anchor: str = "middle", colour: str = "#222") -> str:
    place = f'x="{x}" y="{y}" text-anchor="{anchor}"'
    return f'<text {place} font-size="13" fill="{colour}">{escape(text)}</text>'
