// Names a small method of the core library, and those of its class whose IL calls it.
using System.Globalization;
using System.Reflection;

namespace Subjects;

static class Enumerating
{
    static void Run()
    {
        MethodInfo[] methods = typeof(ISOWeek).GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic);
        MethodInfo inlinee = methods.Single(method => method.Name == "GetWeekday");
        byte[] call = [0x28, .. BitConverter.GetBytes(inlinee.MetadataToken)];
        Truth.Note("inlinee", new
        {
            module = Truth.IdOf(inlinee.Module),
            neighbours = methods.Select(method => method.MetadataToken),
            callers = methods.Where(method => method.GetMethodBody()!.GetILAsByteArray().AsSpan().IndexOf(call) >= 0).Select(method => method.MetadataToken),
        });
        Truth.Checkpoint("enumerate", Truth.IdOf(inlinee.Module), inlinee.MetadataToken);
    }
}
