// Loads this assembly again, from its file and from memory, emits another, and unloads the two copies.
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

namespace Subjects;

static class Loading
{
    sealed class Guest;

    static void Run()
    {
        Truth.Note("domain", AppDomain.CurrentDomain.FriendlyName);
        LoadAndLetGo();
        Truth.CollectUntil("are both unloaded");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void LoadAndLetGo()
    {
        string path = typeof(Loading).Assembly.Location;
        byte[] symbols = File.ReadAllBytes(Path.ChangeExtension(path, "pdb"));
        AssemblyLoadContext first = new("file", isCollectible: true), second = new("memory", isCollectible: true);
        Assembly fromFile = first.LoadFromAssemblyPath(path);
        Assembly fromMemory = second.LoadFromStream(new MemoryStream(File.ReadAllBytes(path)), new MemoryStream(symbols));
        AssemblyBuilder.DefineDynamicAssembly(new("Größe" + new string('x', 300)), AssemblyBuilderAccess.Run);

        Truth.Checkpoint("watch", typeof(Guest).MetadataToken);
        Truth.Note("class", Truth.IdOf(fromFile.GetType(typeof(Guest).FullName!)));
        Truth.Note("symbols", new { module = Truth.IdOf(fromMemory.ManifestModule), bytes = symbols });

        Truth.Checkpoint("describe");
        foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies())
        {
            Truth.Note("module", new
            {
                id = Truth.IdOf(assembly.ManifestModule),
                name = assembly.Location != "" ? assembly.Location : assembly.ManifestModule.ScopeName,
                assembly_name = assembly.GetName().Name,
                is_file = assembly.Location != "",
                is_dynamic = assembly.IsDynamic,
                is_collectible = assembly.IsCollectible,
            });
        }
        first.Unload();
        second.Unload();
    }
}
