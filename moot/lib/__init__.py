"""The bottom layer: what any app may use, and which knows none of them."""
