// Has the profiler decode and encode every body of the shared framework, and reads both with System.Reflection.Metadata.
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.InteropServices;

namespace Subjects;

static unsafe class RoundTrip
{
    static readonly Dictionary<string, int> totals = [];

    static void Run()
    {
        Truth.Note("opcodes", StackDepth.AllOpCodes.Select(code => new object[]
        {
            (ushort)code.Value, code.Name!, $"{code.OperandType}", $"{code.FlowControl}", $"{code.StackBehaviourPop}", $"{code.StackBehaviourPush}",
        }));
        string[] others = Environment.GetEnvironmentVariable("ASSEMBLIES")!.Split(':', StringSplitOptions.RemoveEmptyEntries);
        foreach (string path in Directory.GetFiles(RuntimeEnvironment.GetRuntimeDirectory(), "*.dll").Concat(others)) Check(path);
        Truth.Note("totals", totals);
    }

    // For each body the profiler writes its max stack and its size, then the body, padded to four bytes.
    static void Check(string path)
    {
        byte[] file = File.ReadAllBytes(path);
        fixed (byte* start = file, written = new byte[file.Length * 2])
        {
            using var image = new PEReader(start, file.Length);
            if (!image.HasMetadata) return;
            Truth.Checkpoint(path, (long)start, file.Length, (long)written, file.Length * 2);
            var output = new BlobReader(written, file.Length * 2);
            MetadataReader reader = image.GetMetadataReader();
            foreach (MethodDefinitionHandle handle in reader.MethodDefinitions)
            {
                MethodDefinition method = reader.GetMethodDefinition(handle);
                if (method.RelativeVirtualAddress == 0 || (method.ImplAttributes & MethodImplAttributes.CodeTypeMask) != 0) continue;
                int maxStack = output.ReadInt32(), size = output.ReadInt32();
                MethodBodyBlock before = image.GetMethodBody(method.RelativeVirtualAddress);
                string? difference = size == 0 ? "failure" : Compare(before, MethodBodyBlock.Create(new BlobReader(output.CurrentPointer, size)), maxStack);
                if (size != 0 && maxStack != StackDepth.GreatestOf(before, reader)) difference ??= $"max stack {maxStack}";
                if (difference != null) Truth.Note("difference", $"{path} {MetadataTokens.GetToken(handle):x8}: {difference}");
                output.Offset += (size + 3) & ~3;
            }
        }
    }

    static string? Compare(MethodBodyBlock before, MethodBodyBlock after, int maxStack)
    {
        Count("bodies", 1);
        Count("regions", before.ExceptionRegions.Length);
        if (!CodeOf(before).SequenceEqual(CodeOf(after))) return "code";
        if (!before.ExceptionRegions.Select(Fields).SequenceEqual(after.ExceptionRegions.Select(Fields))) return "regions";
        if (before.LocalSignature != after.LocalSignature) return "locals";
        if (!before.LocalSignature.IsNil && before.LocalVariablesInitialized != after.LocalVariablesInitialized) return "init";
        if (maxStack > before.MaxStack || maxStack > after.MaxStack) return $"max stack {maxStack}, not {before.MaxStack}";
        return after.Size > before.Size ? "size" : null;
    }

    static ReadOnlySpan<byte> CodeOf(MethodBodyBlock body) => new(body.GetILReader().StartPointer, body.GetILReader().Length);

    static object Fields(ExceptionRegion region) =>
        (region.Kind, region.TryOffset, region.TryLength, region.HandlerOffset, region.HandlerLength, region.FilterOffset, region.CatchType);

    static void Count(string what, int count) => CollectionsMarshal.GetValueRefOrAddDefault(totals, what, out _) += count;
}
