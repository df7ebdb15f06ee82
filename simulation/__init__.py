"""InfoNet: its engine, the simulations that people watch, and batches of episodes."""
