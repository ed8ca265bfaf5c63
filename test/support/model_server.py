"""A scripted server on loopback that speaks the OpenAI protocol. It is no model."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish="stop", **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return 200, json.dumps({"choices": [choice], "usage": {"total_tokens": 12, "prompt_tokens": 9}})


def proposal(*pairs):
    return completion(
        json.dumps({"steps": [{"do": do, "what": what} for do, what in zip(pairs[::2], pairs[1::2], strict=True)]})
    )


def error(status, message="sk-very-secret"):
    return status, json.dumps({"error": {"message": message}})


class ScriptedServer(ThreadingHTTPServer):
    """An entry of `script` is a status and a body, or a function of the handler. The last one is repeated."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.paths, self.script, self.release = [], [], [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def close(self):
        self.release.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.paths.append(self.path)
        entry = self.server.script.pop(0) if len(self.server.script) > 1 else self.server.script[0]
        with contextlib.suppress(OSError):
            if answer := entry(self) if callable(entry) else entry:
                self.send_response(answer[0])
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(answer[1].encode())

    def log_message(self, *_):
        pass
