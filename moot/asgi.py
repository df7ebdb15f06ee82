import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.wsgi import get_wsgi_application
from django.urls import path, re_path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moot.settings")
_django = get_wsgi_application()  # It sets Django up, which the imports below need.

from moot.gateway import sockets  # noqa: E402
from moot.server import static_files  # noqa: E402
from moot.server.handler import Handler  # noqa: E402
from players.sessions import user_of  # noqa: E402
from simulation.live.stream import SimulationStream  # noqa: E402
from training.rooms.stream import RoomStream  # noqa: E402

_sockets = [
    path("simulations/<uuid:pk>/stream", SimulationStream.as_asgi(user_of=user_of)),
    re_path(r"^training/rooms/(?P<pk>[0-9]{1,9})/stream$", RoomStream.as_asgi(user_of=user_of)),
    *sockets.routes,
]
_http = static_files.in_front_of(Handler(_django))
application = ProtocolTypeRouter({"http": _http, "websocket": URLRouter(_sockets)})
