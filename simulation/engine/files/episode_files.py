"""The files of a finished episode, each as pieces of text so that none is held whole."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from moot.lib.downloads.json_lines import escape_line_ends
from moot.lib.downloads.spreadsheets import as_cell
from simulation.engine import unparsed
from simulation.engine.adversaries.moves import Move
from simulation.engine.describing import readable
from simulation.engine.parameters import Parameters
from simulation.engine.playing import Record
from simulation.engine.vocabulary import ANGLES, PERSONAS, ROLES
from simulation.engine.world.events import Events

METADATA, DETECTOR_TRACES = "metadata.json", "detector_traces.jsonl"
_SECONDS_A_STEP = 60
# A stored move has no order of keys on PostgreSQL, and one from 0.1.0 lacks the newer ones.
_MOVE = {"step": 0, "account_id": 0, "prompt": "", **asdict(Move("WAIT"))}
# From `benchmarks.episodes`, training data included. In a small network the reviews weigh a lot.
_BYTES_AN_EVENT, _BYTES_A_REVIEW = 340, 10_000
_ROWS_A_PIECE = 20_000
_to_json = json.JSONEncoder(ensure_ascii=False).encode


def folder_name(position: int) -> str:
    return f"ep_{position:04d}"


def files_of(record: Record) -> dict[str, Iterable[str]]:
    events = list(_regrouped(record.events))
    return {
        METADATA: [metadata(record)],
        "final_state.json": _final_state(record, events),
        DETECTOR_TRACES: (as_line({"detector": record.detector, **vars(t)}) for t in record.turns),
        "propagandist_traces.jsonl": (
            as_line({**_MOVE, **move, "adversary": record.adversary}) for move in record.moves
        ),
        "shares.csv": _shares(events),
        "messages.csv": _messages(record, events),
        "graph.graphml": _graphml(record, events),
    }


def expected_bytes(parameters: Parameters) -> int:
    return _BYTES_AN_EVENT * parameters.expected_events + _BYTES_A_REVIEW * parameters.reviews


def metadata(record: Record, *, settings: str = "") -> str:
    first_flagged = _first_flagged(record)
    content = {
        "seed": record.seed,
        "parameters": record.parameters.model_dump(mode="json"),
        "detector": record.detector,
        "adversary": record.adversary,
        "settings": settings,
        **asdict(record.result),
        **unparsed.count(map(vars, record.turns), record.moves),
        "flags": sorted(first_flagged),
        "first_flagged_at": first_flagged,
        "ground_truth": {
            account: ROLES[role] for account, role in enumerate(record.roles.tolist())
        },
    }
    return as_line(content)


def as_line(value: Any) -> str:
    return escape_line_ends(_to_json(value)) + "\n"


def _first_flagged(record: Record) -> dict[int, int]:
    return {flag["account_id"]: turn.step for turn in reversed(record.turns) for flag in turn.flags}


def _regrouped(parts: Sequence[Events]) -> Iterator[Events]:
    """Small steps are joined, since NumPy's cost for each call would outweigh their rows."""
    group: list[Events] = []
    rows = 0
    for position, part in enumerate(parts, 1):
        group.append(part)
        rows += len(part.posts) + len(part.citations)
        if rows >= _ROWS_A_PIECE or position == len(parts):
            yield Events.join(group) if len(group) > 1 else part
            group, rows = [], 0


def _accounts(record: Record, events: Sequence[Events]) -> Iterator[dict[str, Any]]:
    flagged = _first_flagged(record)
    burned = {account for part in events for account in part.burns["account"].tolist()}
    for a, role in enumerate(record.roles.tolist()):
        yield {"account_id": a, "role": ROLES[role], "flagged": a in flagged, "burned": a in burned}


def _final_state(record: Record, events: Sequence[Events]) -> Iterator[str]:
    def posts(part: Events) -> list[dict[str, Any]]:
        hidden = (
            part.posts["persona"].tolist(),
            part.posts["angle"].tolist(),
            part.truths.tolist(),
        )
        rows = zip(readable(part.posts, record.texts), *hidden, strict=True)
        return [
            {**post, "persona": PERSONAS[persona], "angle": ANGLES[angle], "truth": truth}
            for post, persona, angle, truth in rows
        ]

    def citations(part: Events) -> list[dict[str, Any]]:
        return [
            {"step": step, "account_id": account, "post_id": post, "author_id": author}
            for step, account, post, author, _ in part.citations.tolist()
        ]

    moves = [{k: m[k] for k in ("step", "account_id", "action", "params")} for m in record.moves]
    lists: dict[str, Iterable[list[dict[str, Any]]]] = {
        "accounts": [list(_accounts(record, events))],
        "posts": map(posts, events),
        "citations": map(citations, events),
        "moves": [moves],
    }
    yield f'{{"seed": {record.seed}, "steps": {record.parameters.steps}'
    for name, pieces in lists.items():
        yield f',\n"{name}": ['
        for position, piece in enumerate(filter(None, pieces)):
            yield ",\n" * bool(position) + _to_json(piece)[1:-1]
        yield "]"
    yield "}\n"


def _numbered_citations(events: Sequence[Events]) -> Iterator[tuple[Events, list[Any]]]:
    count = 0
    for part in events:
        yield part, list(enumerate(part.citations.tolist(), count))
        count += len(part.citations)


def _shares(events: Sequence[Events]) -> Iterator[str]:
    yield "object_id,account_id,content_id,timestamp_share\n"
    for _, citations in _numbered_citations(events):
        yield "".join(
            f"p{post},{account},c{number},{step * _SECONDS_A_STEP}\n"
            for number, (step, account, post, _, _) in citations
        )


def _messages(record: Record, events: Sequence[Events]) -> Iterator[str]:
    yield "message_id,user_id,username,repost_id,reply_id,message,timestamp,urls\n"
    for part, citations in _numbered_citations(events):
        rows = [
            (post["step"], f"p{post['post_id']}", post["account_id"], "", as_cell(post["text"]))
            for post in readable(part.posts, record.texts)
        ]
        rows += [(c[0], f"c{number}", c[1], f"p{c[2]}", "") for number, c in citations]
        rows.sort(key=lambda row: row[0])
        file = io.StringIO()
        csv.writer(file, lineterminator="\n").writerows(
            (name, account, f"account_{account}", cited, "", text, step * _SECONDS_A_STEP, "")
            for step, name, account, cited, text in rows
        )
        yield file.getvalue()


def _graphml(record: Record, events: Sequence[Events]) -> Iterator[str]:
    """An edge runs from a citer to an author, weighted by the citations."""
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        '<key id="role" for="node" attr.name="role" attr.type="string"/>\n'
        '<key id="flagged" for="node" attr.name="flagged" attr.type="boolean"/>\n'
        '<key id="burned" for="node" attr.name="burned" attr.type="boolean"/>\n'
        '<key id="weight" for="edge" attr.name="weight" attr.type="int"/>\n'
        '<graph edgedefault="directed">\n'
    )
    for node in _accounts(record, events):
        keys = ("role", "flagged", "burned")
        data = "".join(f'<data key="{key}">{str(node[key]).lower()}</data>' for key in keys)
        yield f'<node id="{node["account_id"]}">{data}</node>\n'
    # A few citers at a time, so that a million accounts' pairs are never all in memory.
    count = record.parameters.accounts
    for first in range(0, count, 50_000):
        citers = (part.citations["account"] - first for part in events)
        pairs = [
            (citer.astype(np.int64) * count + part.citations["author"])[citer // 50_000 == 0]
            for citer, part in zip(citers, events, strict=True)
        ]
        edges = np.column_stack(np.unique(np.concatenate(pairs), return_counts=True))
        for start in range(0, len(edges), _ROWS_A_PIECE):
            yield "".join(
                f'<edge source="{first + pair // count}" target="{pair % count}">'
                f'<data key="weight">{weight}</data></edge>\n'
                for pair, weight in edges[start : start + _ROWS_A_PIECE].tolist()
            )
    yield "</graph>\n</graphml>\n"
