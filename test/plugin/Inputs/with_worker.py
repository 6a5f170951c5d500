"""Runs a command while distcc has one worker, on loopback, and may not fall back to compiling locally.

The worker gives up root, so it gets a copy of the plugin that anybody can read. "{}" stands for that copy.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path


def serve(listener, folder):
    (folder / "compilers").write_text(shutil.which("clang") + "\n")
    environment = {**os.environ, "DISTCC_CMDLIST": str(folder / "compilers"), "TMPDIR": "/tmp"}
    while True:
        with listener.accept()[0] as connection:
            worker = ["distccd", "--inetd", "--log-stderr", "--log-level=info"]
            subprocess.run(worker, stdin=connection, stdout=connection, env=environment, check=False)


plugin, *command = sys.argv[1:]
with tempfile.TemporaryDirectory(dir="/tmp") as name, socket.create_server(("127.0.0.1", 0)) as listener:
    folder = Path(name)
    folder.chmod(0o755)
    copy = shutil.copy(plugin, folder)
    threading.Thread(target=serve, args=(listener, folder), daemon=True).start()
    hosts = f"127.0.0.1:{listener.getsockname()[1]}"
    settings = {"DISTCC_HOSTS": hosts, "DISTCC_FALLBACK": "0", "DISTCC_DIR": name}
    words = [word.replace("{}", copy) for word in command]
    sys.exit(subprocess.run(words, env=os.environ | settings, check=False).returncode)
