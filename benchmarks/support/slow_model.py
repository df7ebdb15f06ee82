"""A chat endpoint that always gives one label after a pause. It uses little of the processor."""

import asyncio
import json
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

SECONDS, LABEL = 0.2, "allow"
_ANSWER = json.dumps({"label": LABEL, "reason": "It breaks no rule.", "confidence": 0.8})
_BODY = json.dumps(
    {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": "small",
        "choices": [
            {
                "index": 0,
                "message": {"role": "assistant", "content": _ANSWER},
                "finish_reason": "stop",
            }
        ],
        "usage": {"prompt_tokens": 300, "completion_tokens": 20, "total_tokens": 320},
    }
).encode()
_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


class SlowModel:
    url = ""
    calls = most_at_once = _at_once = 0

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while length := _LENGTH.search(await reader.readuntil(b"\r\n\r\n")):
                await reader.readexactly(int(length[1]))
                self.calls, self._at_once = self.calls + 1, self._at_once + 1
                self.most_at_once = max(self.most_at_once, self._at_once)
                await asyncio.sleep(SECONDS)
                self._at_once -= 1
                writer.write(_HEAD % len(_BODY) + _BODY)


@contextmanager
def serving() -> Iterator[SlowModel]:
    model, stopping = SlowModel(), asyncio.Event()
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        server = runner.run(asyncio.start_server(model.answer, "127.0.0.1", 0))
        model.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        loop = runner.get_loop()
        thread = threading.Thread(target=loop.run_until_complete, args=[stopping.wait()])
        thread.start()
        try:
            yield model
        finally:
            loop.call_soon_threadsafe(stopping.set)
            thread.join()
            server.close()
