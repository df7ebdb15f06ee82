"""A room's socket. A frame holds only a number, on which each page fetches its own view."""

import json

from moot.lib.streams.updates import Stream
from players.models import User
from training.rooms import services as rooms


class RoomStream(Stream):
    @property
    def _pk(self) -> int:
        return int(self.scope["url_route"]["kwargs"]["pk"])

    def group(self) -> str:
        return rooms.group_of(self._pk)

    def latest(self, user: User) -> int | None:
        return rooms.visible_to(user).filter(pk=self._pk).values_list("latest", flat=True).first()

    def frame(self, number: int) -> str:
        return json.dumps({"number": number})
