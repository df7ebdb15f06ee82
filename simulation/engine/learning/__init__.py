"""What the `learned` detector reads, its network and weights, and how they are trained."""
