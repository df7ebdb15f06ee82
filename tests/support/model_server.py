"""An OpenAI-compatible endpoint on loopback that answers as a test tells it to."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-a-secret-for-the-tests"
VERDICT = '{"action_type": "remove_content", "clause": "hate", "reason": "Why.", "confidence": 0.8}'
SEARCH = '{"action_type": "retrieve_precedents", "query": "migrants"}'


def says(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}, {}


def fails(status, message="No.", code=None, **headers):
    return status, {"error": {"message": message, "code": code}}, headers


class ModelServer(ThreadingHTTPServer):
    """Gives the replies in `script`, then `usual`. A number in the script is a pause before it,
    and a function makes the reply from the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.usual, self.requests = [], says(VERDICT), []
        self.headers, self.paths = [], []
        self.lock, self.closing = threading.Lock(), threading.Event()
        self.busy = self.most_busy = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *details):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append(
                {**body, "key": self.headers["Authorization"], "at": time.time()}
            )
            server.headers.append(dict(self.headers))
            server.paths.append(self.path)
            reply = server.script.pop(0) if server.script else server.usual
            if callable(reply):
                reply = reply(body)
            server.busy += 1
            server.most_busy = max(server.most_busy, server.busy)
        if not isinstance(reply, tuple):
            server.closing.wait(reply)
            reply = server.usual
        with server.lock:
            server.busy -= 1
        status, content, headers = reply
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        with suppress(ConnectionError):  # The client may have given up.
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass
