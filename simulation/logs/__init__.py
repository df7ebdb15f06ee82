"""Real share logs: who shared the same things at nearly the same time."""
