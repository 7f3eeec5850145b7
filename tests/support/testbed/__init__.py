"""Starts real .NET programs and clrscope, and reads what they produce. Tests and benchmarks share it."""
