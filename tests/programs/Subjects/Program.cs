// Runs the subject that the argument names: a static class of this namespace with a method Run.
using System.Reflection;

namespace Subjects;

static class Program
{
    static void Main(string[] args)
    {
        Truth.Note("runtime", Environment.Version.ToString());
        Type subject = Type.GetType($"Subjects.{args[0]}", throwOnError: true)!;
        subject.GetMethod("Run", BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic)!.CreateDelegate<Action>()();
    }
}
