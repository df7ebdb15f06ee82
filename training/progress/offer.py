from dataclasses import dataclass


@dataclass(frozen=True)
class Offer:
    heading: str
    about: str  # Text that a person wrote, such as a title, which the page puts in a <bdi>.
    detail: str
    action: str
    url: str
    # What to post to the address. Without it, the address is a link.
    fields: dict[str, str] | None = None
    labelled_by: str = ""
    # Listed among the others, and never offered first.
    is_aside: bool = False
