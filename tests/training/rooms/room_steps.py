"""Drives a calibration room through its pages."""

from training.rooms import services as rooms


def open_room(lead, case, *people):
    return rooms.open_room(title="Monday", lead=lead, people=people, case=case)


def send(client, room, do, round=None, **fields):
    round = round or room.rounds.last()
    return client.post(room.get_absolute_url(), {"do": do, "round": round.pk, **fields})


def vote(client, room, verdict, stage="blind", **fields):
    return send(client, room, "vote", verdict=verdict, stage=stage, **fields)


def page(client, room):
    response = client.get(room.get_absolute_url())
    assert response.status_code == 200
    return response.text
