"""Django's handler for HTTP, with all of a request's synchronous work in one visit to a thread."""

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware


class Handler(ASGIHandler):
    """Django's own goes to the thread and back for each step of each middleware, twenty times a
    request, and on a busy server waits for the interpreter's lock every time."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._respond = ServeStaticMiddleware(sync_to_async(self.get_response))

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self._respond(request)
        response.setdefault("X-Content-Type-Options", "nosniff")  # Static files pass no middleware.
        return response
