// Loads a copy of this assembly for the profiler to add to, uses what it added, and reads what it saved.
using System.Reflection;
using System.Reflection.Metadata;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Subjects;

static class MetadataWriting
{
    const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    static void Run()
    {
        Truth.Checkpoint("arm");
        Assembly copy = new AssemblyLoadContext("copy").LoadFromStream(File.OpenRead(typeof(MetadataWriting).Assembly.Location));
        UseCode(copy);
        UseData(copy);
        ResolveTokens(copy);
        Truth.Note("manifest", new
        {
            version = copy.GetName().Version!.ToString(),
            module = copy.ManifestModule.ScopeName,
            resources = copy.GetManifestResourceNames(),
            forwarded = copy.GetForwardedTypes().Select(type => type.FullName),
        });
        Truth.Checkpoint("late");
        Truth.Note("late", Call(copy.GetType("Made.Late", throwOnError: true)!, "Number"));
        Truth.Checkpoint("save");
        ReadSaved();
    }

    static object? Call(Type type, string method, params object?[] arguments) => type.GetMethod(method)!.Invoke(null, arguments);

    static void UseCode(Assembly copy)
    {
        Type widget = copy.GetType("Made.Widget", throwOnError: true)!;
        Type shape = widget.GetInterfaces().Single();
        Type assorted = copy.GetType("Subjects.Specimens.Assorted")!;
        MethodInfo greet = widget.GetMethod("Greet")!;
        Type echoed = widget.GetMethod("Echo")!.GetGenericArguments().Single();
        PropertyInfo size = widget.GetProperty("Size")!;
        EventInfo turned = widget.GetEvent("Turned")!;
        Truth.Note("type", new { flags = widget.Attributes.ToString(), extends = widget.BaseType!.FullName, implements = shape.Name, labels = widget.CustomAttributes.Select(label => label.ToString()) });
        Truth.Note("calls", new
        {
            area = shape.GetMethod("Area")!.Invoke(Activator.CreateInstance(widget), null),
            greeting = Call(widget, "Greet", 0, null),
            twins = new[] { "Defined", "Set", "Changed", "Seven" }.Select(name => Call(assorted, name)),
            global = copy.ManifestModule.GetMethod("Global")!.Invoke(null, null),
            is_pid = Call(widget, "Pid") as int? == Environment.ProcessId,
        });
        Truth.Note("method", new
        {
            flags = greet.MethodImplementationFlags.ToString(),
            parameters = greet.GetParameters().Select(parameter => new[] { parameter.Name, parameter.IsOptional, parameter.RawDefaultValue }),
            generic = new[] { echoed.Name, echoed.GenericParameterAttributes.ToString(), echoed.GetGenericParameterConstraints().Single().Name },
            convention = widget.GetMethod("Pid")!.GetCustomAttribute<DllImportAttribute>()!.CallingConvention.ToString(),
        });
        Truth.Note("property", new[] { size.GetValue(null), size.GetRawConstantValue(), size.IsSpecialName, size.GetAccessors().Select(method => method.Name).Order() });
        Truth.Note("event", new object[] { turned.IsSpecialName, new[] { turned.AddMethod, turned.RemoveMethod, turned.RaiseMethod }.Concat(turned.GetOtherMethods()).Select(method => method!.Name) });
    }

    static void UseData(Assembly copy)
    {
        Type part = copy.GetType("Made.Widget+Part", throwOnError: true)!;
        FieldInfo flag = part.GetField("Flag")!;
        Truth.Note("struct", new { size = Marshal.SizeOf(part), pack = part.StructLayoutAttribute!.Pack, offset = (int)Marshal.OffsetOf(part, "Flag"), marshal = flag.GetCustomAttribute<MarshalAsAttribute>()!.Value.ToString() });
        Truth.Note("constants", copy.GetType("Made.Constants")!.GetFields(Declared).OrderBy(field => field.MetadataToken)
            .Select(field => field.GetRawConstantValue()).Select(value => new[] { value?.GetType().Name, value }));
        Truth.Note("mapped", copy.GetType("Subjects.Specimens.Assorted")!.GetField("Aliased")!.GetValue(null));
    }

    static void ResolveTokens(Assembly copy)
    {
        int Token(string name) => (int)copy.GetType("Made.Tokens")!.GetField(name)!.GetRawConstantValue()!;
        Module module = copy.ManifestModule;
        Truth.Note("resolved", new
        {
            greeting = module.ResolveString(Token("Greeting")),
            type = module.ResolveType(Token("ImportedType")).FullName,
            parsed = module.ResolveMethod(Token("ImportedMethod"))!.Invoke(null, ["1.2"])!.ToString(),
            translated = module.ResolveMember(Token("TranslatedMethod"))!.ToString(),
            instantiated = module.ResolveMethod(Token("EchoOfString"))!.Invoke(null, ["echo"]),
            array = module.ResolveType(Token("TypeSpec")).FullName,
            locals = Convert.ToHexString(module.ResolveSignature(Token("Locals"))),
        });
    }

    static void ReadSaved()
    {
        foreach (string way in new[] { "file", "stream", "memory" })
        {
            byte[] bytes = File.ReadAllBytes($"{Environment.GetEnvironmentVariable("TEST_NOTES")}.{way}");
            Truth.Note("size", bytes.Length);
            using var saved = MetadataReaderProvider.FromMetadataImage([.. bytes]);
            Truth.Note("rows", MetadataRows.Of(saved.GetMetadataReader()));
        }
    }
}
