"""Batches of episodes on consecutive seeds, and the training data made from them."""
