"""Draws the speed-ups over opt as a bar chart, in SVG."""

import math
from collections.abc import Mapping
from html import escape
from pathlib import Path

LEFT, TOP, PLOT_WIDTH, ROW_HEIGHT, BAR_HEIGHT = 110, 44, 520, 22, 14
TICK = 5


def draw(path: Path, title: str, speed_ups: Mapping[str, float]) -> None:
    limit = TICK * math.ceil(max(speed_ups.values()) / TICK)
    scale = PLOT_WIDTH / limit
    bottom = TOP + ROW_HEIGHT * len(speed_ups)
    width, height = LEFT + PLOT_WIDTH + 50, bottom + 30
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="{LEFT}" y="24" font-weight="bold">{escape(title)}</text>',
    ]
    for tick in range(0, limit + 1, TICK):
        x = LEFT + tick * scale
        parts.append(f'<path d="M{x:.0f} {TOP - 6}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x:.0f}" y="{bottom + 18}" text-anchor="middle" fill="#666">{tick}x</text>')
    for row, (name, speed_up) in enumerate(sorted(speed_ups.items(), key=lambda item: -item[1])):
        y, length = TOP + row * ROW_HEIGHT, speed_up * scale
        parts.append(f'<text x="{LEFT - 8}" y="{y + 11}" text-anchor="end">{escape(name)}</text>')
        parts.append(f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="{BAR_HEIGHT}" fill="#2b6cb0"/>')
        parts.append(f'<text x="{LEFT + length + 6:.0f}" y="{y + 11}">{speed_up:.1f}</text>')
    path.write_text("\n".join([*parts, "</svg>\n"]))
