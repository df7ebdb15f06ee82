"""Speed measurements. See docs/benchmarks.md."""
