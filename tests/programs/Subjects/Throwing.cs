// Throws through a finally block to a filtered catch, and marks when each runs.
using System.Reflection;

namespace Subjects;

static class Throwing
{
    static void Run()
    {
        Truth.Note("ids", new[] { "Inner", "Middle", "Outer" }.ToDictionary(
            name => name,
            name => Truth.IdOf(typeof(Throwing).GetMethod(name, BindingFlags.Static | BindingFlags.NonPublic)!)));
        Truth.Note("class", Truth.IdOf(typeof(TimeoutException)));
        Truth.Checkpoint("BEGIN");
        Outer();
        Truth.Checkpoint("END");
    }

    static void Outer()
    {
        try
        {
            Middle();
        }
        catch (Exception exception) when (Filter())
        {
            Truth.Note("caught", Truth.AddressOf(exception));
            Truth.Checkpoint("CATCH");
        }
    }

    static bool Filter()
    {
        Truth.Checkpoint("FILTER");
        return true;
    }

    static void Middle()
    {
        try
        {
            Inner();
        }
        finally
        {
            Truth.Checkpoint("FINALLY");
        }
    }

    static void Inner() => throw new TimeoutException();
}
