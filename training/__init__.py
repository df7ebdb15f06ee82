"""Training for moderators and their leads, built on ordinary runs."""
