"""What the benchmarks share: the profilers, readers for their files, load, statistics and tables."""
