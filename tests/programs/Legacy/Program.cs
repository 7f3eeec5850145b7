// A program for .NET Framework 4.6.2 and Mono that calls all of the managed API.
using System;
using ClrScope;

Profiler.Pause();
Profiler.Resume();
Profiler.ClearStats();
Profiler.Profile("section", Console.WriteLine).Dispose();
Stats stats = Profiler.GetStats();
Console.WriteLine($"{Profiler.IsRecording} {stats.Elapsed.Ticks} {stats.Tree.Count} {stats.List.Count} {Profiler.GetSections().Count}");
Console.Write(stats);
