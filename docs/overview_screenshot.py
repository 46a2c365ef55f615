"""Takes the README's picture of the overview, with Chromium.

After `./dev build`: python3 docs/overview_screenshot.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--hide-scrollbars", "--window-size=1180,930"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # Chromium does not start as root without it.
]


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("no chromium on the PATH; ./dev need chromium installs it")
    command = [f"{ROOT}/build/release/tallyho", "--overview", "-o", "html", "access.log"]
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "overview.html")
        page.write_bytes(subprocess.check_output(command, cwd=ROOT / "examples", env={"TZ": "UTC"}))
        picture = f"--screenshot={ROOT}/docs/overview.png"
        subprocess.run([chromium, *FLAGS, f"--user-data-dir={folder}/profile", picture, page.as_uri()], check=True)


if __name__ == "__main__":
    main()
