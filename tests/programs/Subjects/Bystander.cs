// Carries on, whatever its profiler asks for or throws.
namespace Subjects;

static class Bystander
{
    static void Run()
    {
        if (Environment.GetEnvironmentVariable("CORECLR_ENABLE_PROFILING") == null)
        {
            Truth.AwaitAttach();
        }
        else if (Environment.GetEnvironmentVariable("TEST_PROFILER") == "demanding")
        {
            Truth.Checkpoint("ask");
        }
        GC.Collect();
        Truth.Note("collections", GC.CollectionCount(0));
    }
}
