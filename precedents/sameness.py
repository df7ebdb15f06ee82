"""When a precedent decides a post word for word, and so would give its answer away."""


def plain(text: str) -> str:
    """Equal for texts that differ only in letter case and spacing."""
    return " ".join(text.casefold().split())


def text_hash(text: str) -> int:
    """Stands for the plain text in memory. It differs between processes, so never store it."""
    return hash(plain(text))
