"""Measures clrscope beside dotnet-trace and perf. docs/performance.md gives the methods."""
