"""The network itself: its accounts, what they do at each step, and its seeded draws."""
