// Has the profiler read this assembly, a precompiled one and a facade, and reads their files itself.
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using Subjects.Specimens;

namespace Subjects;

static class MetadataReading
{
    static void Run()
    {
        foreach (string name in new[] { "Subjects", "System.Collections", "System.Runtime" })
        {
            using var image = new PEReader(File.OpenRead(Assembly.Load(name).Location));
            Truth.Note("rows", new object[] { $"{name}.dll", MetadataRows.Of(image.GetMetadataReader()) });
            Truth.Checkpoint($"{name}.dll");
        }
        Truth.Note("shelf", typeof(Shelf<,>).MetadataToken);
        Truth.Note("label", typeof(LabelAttribute).GetConstructors().Single().MetadataToken);
        Truth.Note("resolved", new object[] { typeof(Version).Module.ScopeName, typeof(Version).MetadataToken });
        Truth.Checkpoint("questions", typeof(Shelf<,>).MetadataToken);
    }
}
