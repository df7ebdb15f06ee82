"""The shares behind an account's ties."""

from datetime import timedelta
from typing import Any

import numpy as np
from pydantic import BaseModel, Field

from simulation.logs.network import Network
from simulation.logs.pairs import windows
from simulation.logs.shares import SECOND, Shares
from simulation.logs.times import EPOCH, FIRST_DATE

SHARES_AT_ONCE, MOST_NEAR, MOST_TIES = 50, 24, 1000


class Account(BaseModel):
    account: str
    username: str
    number: int = Field(description="Its place among the log's accounts, in order of id.")


class Tie(Account):
    shared: int = Field(description="The objects that both shared within the window.")


class Near(Account):
    message: str
    seconds_later: float = Field(description="Negative if it came first.")


class Share(BaseModel):
    object: str
    message: str = Field(description="Its content_id or message_id.")
    time: str = Field(description="In UTC, or in seconds if the log has a start of its own.")
    near: list[Near] = Field(description=f"The tied accounts' shares: the nearest {MOST_NEAR}.")
    near_count: int
    all_near_count: int = Field(description="With the shares of every other account.")


class Evidence(BaseModel):
    ties: list[Tie] = Field(description=f"The strongest {MOST_TIES:,}.")
    count: int = Field(description="Of its shares that a tied account's share is near.")
    shares: list[Share] = Field(description=f"{SHARES_AT_ONCE} from the offset, oldest first.")


def evidence_of(network: Network, account: int, other: int | None, offset: int = 0) -> Evidence:
    """With `other`, only the shares behind the tie between those two."""
    shares = network.shares
    its_pairs = network.pairs[(network.pairs[:, :2] == account).any(axis=1)]
    partners = its_pairs[:, :2].sum(axis=1) - account
    wanted = partners if other is None else partners[partners == other]
    rows = np.flatnonzero(np.isin(shares.object, shares.object[shares.account == account]))
    who, time = shares.account[rows], shares.time[rows]
    starts, ends = windows(shares.object[rows], time, round(network.window * SECOND))
    tied, strangers = np.flatnonzero(np.isin(who, wanted)), np.flatnonzero(who != account)
    firsts, lasts = np.searchsorted(tied, starts), np.searchsorted(tied, ends)
    all_near = np.searchsorted(strangers, ends) - np.searchsorted(strangers, starts)
    own = np.flatnonzero((who == account) & (lasts > firsts))
    own = own[np.argsort(time[own], kind="stable")]

    def described(at: int) -> Share:
        near = tied[firsts[at] : lasts[at]]
        near = np.sort(near[np.argsort(abs(time[near] - time[at]), kind="stable")[:MOST_NEAR]])
        return Share(
            object=shares.object_ids[shares.object[rows[at]]].as_py(),
            message=shares.messages[rows[at]].as_py(),
            time=_written(int(time[at])),
            near=[
                Near(
                    **_named(shares, who[each]),
                    message=shares.messages[rows[each]].as_py(),
                    seconds_later=(time[each] - time[at]) / SECOND,
                )
                for each in near
            ],
            near_count=lasts[at] - firsts[at],
            all_near_count=all_near[at],
        )

    strongest = zip(partners[:MOST_TIES], its_pairs[:, 2], strict=False)
    return Evidence(
        ties=[Tie(**_named(shares, partner), shared=objects) for partner, objects in strongest],
        count=len(own),
        shares=list(map(described, own[offset : offset + SHARES_AT_ONCE].tolist())),
    )


def _named(shares: Shares, number: int) -> dict[str, Any]:
    account, username = shares.account_ids[number], shares.usernames[number]
    return {"account": account.as_py(), "username": username.as_py(), "number": number}


def _written(time: int) -> str:
    if time < FIRST_DATE:
        return f"{time / SECOND:.15g}"
    return (EPOCH + timedelta(microseconds=time)).isoformat().replace("+00:00", "Z")
