"""Set-up that the benchmarks share."""
