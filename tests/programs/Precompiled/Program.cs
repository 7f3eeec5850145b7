// Runs Traced if the first argument names one of its classes, and else Scenarios.
using System.Reflection;
using ClrScope;

namespace Precompiled;

[DontTrace]
static class Program
{
    static int Main(string[] arguments)
    {
        if (!char.IsUpper(arguments[0][0])) return MainOf<Func<string[], int>>(typeof(Scenarios.Program))(arguments);
        MainOf<Action<string[]>>(typeof(Traced.Program))(arguments);
        return 0;
    }

    static T MainOf<T>(Type program) where T : Delegate =>
        program.GetMethod("Main", BindingFlags.Static | BindingFlags.NonPublic)!.CreateDelegate<T>();
}
