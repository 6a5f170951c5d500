"""Opens a report in headless Chromium, clicks the first value of its first change, and prints the page."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

CLICK = "<script>setTimeout(() => document.querySelector('pre .name').click(), 100)</script>"

with tempfile.TemporaryDirectory() as folder:
    page = Path(folder, "page.html")
    page.write_text(Path(sys.argv[1]).read_text() + CLICK)
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={folder}/profile"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    command = ["chromium", *flags, "--virtual-time-budget=1000", "--dump-dom", page.as_uri()]
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL, timeout=120)
