"""Serve a Hugging Face text classifier on this computer: classifier.py MODEL PORT.

It needs `pip install transformers torch`, and is for trying a model, not for production.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from transformers import pipeline

classify = pipeline("text-classification", sys.argv[1], top_k=None, truncation=True)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/" or "inputs" not in request:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(classify(request["inputs"])).encode())


HTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
