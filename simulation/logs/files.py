"""A network as JSON and as GraphML, in pieces of text so that neither is held whole."""

import json
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from moot.lib.terminal import printable
from simulation.logs.network import CAVEAT, Network

_ROWS_A_PIECE = 10_000
_NOT_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}
_LIKE_AN_ESCAPE = re.compile(r"\\(?=u[0-9a-f]{4})")
_KEYS = [
    ("graph", "window", "double"),
    ("graph", "min_shared", "int"),
    ("graph", "caveat", "string"),
    ("node", "label", "string"),
    ("node", "group", "int"),
    ("node", "shares", "int"),
    ("edge", "weight", "int"),
]


def as_json(network: Network, notes: list[str]) -> Iterator[str]:
    shares, counts = network.shares, network.counts()
    head = {name: counts[name] for name in ("shares", "accounts", "objects")}
    settings = {"window": network.window, "min_shared": network.min_shared}
    yield json.dumps(head | settings | {"caveat": CAVEAT, "notes": notes})[:-1] + ',\n"pairs": ['
    for position, piece in enumerate(_named_pairs(network)):
        pairs = [{"accounts": [one, other], "shared": objects} for one, other, objects in piece]
        yield ",\n" * bool(position) + json.dumps(pairs)[1:-1]
    groups = [{"accounts": shares.ids(members)} for members in network.groups()]
    yield f'],\n"groups": {json.dumps(groups)}}}\n'


def as_graphml(network: Network) -> Iterator[str]:
    """A node for each account that is in a pair, and an edge for each pair."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, name, kind in _KEYS:
        yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    settings = _data(window=network.window, min_shared=network.min_shared, caveat=CAVEAT)
    yield f'<graph edgedefault="undirected">{settings}\n'
    shares, quoted = network.shares, dict[str, str]()
    for start in range(0, len(network.members), _ROWS_A_PIECE):
        some = network.members[start : start + _ROWS_A_PIECE]
        ids = shares.ids(some)
        quoted |= {each: quoteattr(_legal(each)) for each in ids}
        facts = zip(ids, shares.names(some), network.group[some], shares.made[some], strict=True)
        yield "".join(
            f"<node id={quoted[each]}>{_data(label=name, group=group, shares=made)}</node>\n"
            for each, name, group, made in facts
        )
    for piece in _named_pairs(network):
        yield "".join(
            f"<edge source={quoted[one]} target={quoted[other]}>"
            f'<data key="weight">{objects}</data></edge>\n'
            for one, other, objects in piece
        )
    yield "</graph>\n</graphml>\n"


def _named_pairs(network: Network) -> Iterator[Iterator[tuple[str, str, int]]]:
    for start in range(0, len(network.pairs), _ROWS_A_PIECE):
        one, other, objects = network.pairs[start : start + _ROWS_A_PIECE].T
        yield zip(network.shares.ids(one), network.shares.ids(other), objects.tolist(), strict=True)


def _data(**values: object) -> str:
    return "".join(
        f'<data key="{key}">{escape(_legal(str(value)))}</data>' for key, value in values.items()
    )


def _legal(text: str) -> str:
    """XML cannot hold control characters, even escaped, so they are spelt out.

    So is a backslash that looks like such a spelling, or two accounts could become one node.
    """
    return printable(_LIKE_AN_ESCAPE.sub(r"\\u005c", text)).translate(_NOT_XML)
