"""The ratios as a bar chart in SVG, on a logarithmic axis."""

import math
from html import escape

LEFT, WIDTH, PITCH, TOP = 170, 420, 18, 30
COLOURS = ("#7fb2dd", "#1f5f99")


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def chart(title: str, bars: list[tuple[str, float]]) -> str:
    """Each bar runs from 1x to its ratio."""
    powers = [0.0] + [math.log2(ratio) for _, ratio in bars]
    low, high = math.floor(min(powers)), math.floor(max(powers)) + 1
    bottom = TOP + PITCH * len(bars)

    def place(ratio: float) -> float:
        return LEFT + WIDTH * (math.log2(ratio) - low) / (high - low)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 50}" '
        f'height="{bottom + 24}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, TOP - 12, "start", title),
    ]
    for tick in (2.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{place(tick):.0f} {TOP}V{bottom}" stroke="#ddd"/>')
        parts.append(text(place(tick), bottom + 16, "middle", f"{tick:g}x"))
    for number, (name, ratio) in enumerate(bars):
        start, end = sorted((place(1), place(ratio)))
        y = TOP + PITCH * number
        parts += [
            text(LEFT - 8, y + 13, "end", name),
            f'<rect x="{start:.0f}" y="{y + 2}" width="{max(end - start, 1):.0f}" '
            f'height="{PITCH - 4}" fill="{COLOURS[number % 2]}"/>',
            text(end + 4, y + 13, "start", f"{ratio:.2f}x"),
        ]
    return "\n".join(parts) + "\n</svg>\n"
