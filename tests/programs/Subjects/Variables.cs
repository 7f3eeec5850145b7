// Reads the variables that the profiler changed.
namespace Subjects;

static class Variables
{
    static void Run()
    {
        Truth.Note("variables", new[] { "ADDED", "SHORT" }.Select(Environment.GetEnvironmentVariable));
        Truth.Checkpoint("values", 1, long.MaxValue);
    }
}
