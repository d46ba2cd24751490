"""Runs the library in Chromium, Firefox, Node or native Go. Each is a process that asks this one for jobs."""

import json
import queue
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import numpy as np
from harness import EARLIER_BUILD, ROOT, Answer, Case


class Handler(SimpleHTTPRequestHandler):
    """The protocol of client/jobs.ts, and the built package as plain files."""

    def __init__(self, runtime: "Runtime", *args: Any) -> None:
        self.runtime = runtime
        super().__init__(*args, directory=str(ROOT / "dist" / "lib"))

    def reply(self, body: bytes, media_type: str = "application/octet-stream") -> None:
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        if self.path == "/":
            self.reply(b'<!doctype html><script type="module" src="browser.js"></script>', "text/html")
        elif self.path == "/browser.js":
            self.reply((ROOT / ".cache" / "scripts" / "browser.js").read_bytes(), "text/javascript")
        elif self.path == "/job":
            try:
                self.reply(self.runtime.jobs.get(timeout=30))
            except queue.Empty:
                self.reply(b"{}")
        elif self.path.startswith("/input/"):
            self.reply(self.runtime.inputs[int(self.path.removeprefix("/input/"))])
        elif self.path.startswith("/earlier/") and EARLIER_BUILD:
            self.directory, self.path = EARLIER_BUILD, self.path.removeprefix("/earlier")
            super().do_GET()
        else:
            super().do_GET()

    def do_POST(self) -> None:
        self.runtime.posts.put(self.rfile.read(int(self.headers["Content-Length"])))
        self.reply(b"")

    def log_message(self, *_: Any) -> None:
        pass


class Runtime:
    """One place where the library runs."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.jobs: queue.Queue[bytes] = queue.Queue()
        self.posts: queue.Queue[bytes] = queue.Queue()
        self.inputs: list[bytes] = []
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, self))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = ["go", "run", "./web/bench/native"] if name == "go" else ["node", ".cache/scripts/runner.js", name]
        address = f"http://127.0.0.1:{server.server_port}/"
        self.process = subprocess.Popen([*command, address], cwd=ROOT, stdin=subprocess.PIPE)
        self.first_call: float = json.loads(self.posts.get(timeout=300))
        """Milliseconds from a fresh start to the first result."""

    def measure(self, case: Case, with_channels: bool, once: bool = False) -> tuple[float | None, Answer]:
        """The median time in milliseconds, or None where the call does not exist, and the answer.

        With `once`, the call is made a single time, for its answer.
        """
        job: dict[str, Any] = {"call": case.call, "options": case.options, "withChannels": with_channels, "once": once}
        if case.data is None:
            self.inputs = [path.read_bytes() for path in case.files]
            job["files"] = [path.name for path in case.files]
        else:
            self.inputs = [channel.tobytes() for channel in case.data]
            job |= {"channels": len(case.data), "type": case.data.dtype.name, "shape": case.data.shape[1:]}
        self.jobs.put(json.dumps(job).encode())
        reply = json.loads(self.posts.get(timeout=1800))
        if "error" in reply:
            raise RuntimeError(f"{case.name} in {self.name}: {reply['error']}")
        channels = np.array([np.frombuffer(self.posts.get()) for _ in range(reply.get("channels", 0))])
        return reply.get("time"), Answer(channels, reply.get("result"))

    def close(self) -> None:
        self.jobs.put(b'{"stop": true}')
        self.process.communicate(timeout=60)
