"""Draws the README's picture from real output. After `./dev build`: python3 docs/screenshot.py"""

import html
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMANDS = [
    "tallyho -k 7 -n 5 access.log",
    "tallyho -w status=5xx --every 15m access.log",
    "tallyho -k route -w 'route~sale|api' --vs access.log.1 access.log",
]
COLUMNS, CELL_WIDTH, CELL_HEIGHT, MARGIN = 80, 9, 19, 14
COLORS = {"": "#d5d9e0", "1": "#ffffff", "2": "#8b93a1", "31": "#ef6b73", "32": "#7fcf7a", "36": "#56b6c2"}
EIGHTHS = {block: size for size, block in enumerate("▏▎▍▌▋▊▉█", 1)} | {"▕": 1, "▐": 4}


def session() -> Iterator[str]:
    environment = {"PATH": f"{ROOT}/build/release:{os.environ['PATH']}", "TZ": "UTC"}
    for command in COMMANDS:
        on_terminal = ["script", "-qec", f"stty rows 24 cols {COLUMNS}; {command}", "/dev/null"]
        output = subprocess.check_output(
            on_terminal, stdin=subprocess.DEVNULL, cwd=ROOT / "examples", env=environment, text=True
        )
        yield from ["", f"\033[32m$\033[m {command}", *output.splitlines()]


def shapes(line: str, top: int) -> Iterator[str]:
    """Bars are drawn rather than typed, since fonts leave gaps between block characters."""
    left, style = MARGIN, ""
    for match in re.finditer(r"\033\[(\d*)m|([▀-▕]+)|([^\033 ▀-▕]+)| ", line):
        new_style, bar, word = match.groups()
        if new_style is not None:
            style = new_style
            continue
        room = CELL_WIDTH * len(match[0])
        if bar:
            width = CELL_WIDTH * sum(EIGHTHS[block] for block in bar) / 8
            x = left + room - width if bar[0] in "▕▐" else left
            yield f'<rect x="{x:g}" y="{top + 3}" width="{width:g}" height="14" fill="{COLORS[style]}"/>'
        if word:
            place = f'x="{left}" y="{top + 15}" textLength="{room}"'
            yield f'<text {place} fill="{COLORS[style]}">{html.escape(word)}</text>'
        left += room


def main() -> None:
    lines = list(session())[1:]
    size = f'width="{COLUMNS * CELL_WIDTH + 2 * MARGIN}" height="{len(lines) * CELL_HEIGHT + 2 * MARGIN}"'
    picture = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="Menlo, monospace" font-size="15">',
        f'<rect {size} rx="8" fill="#1e222a"/>',
        *("".join(shapes(line, MARGIN + row * CELL_HEIGHT)) for row, line in enumerate(lines)),
        "</svg>\n",
    ]
    (ROOT / "docs/screenshot.svg").write_text("\n".join(picture))


if __name__ == "__main__":
    main()
