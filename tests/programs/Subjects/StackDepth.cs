// The greatest depth of a body's stack, by the single pass of ECMA-335 III.1.7.5. Headers often state more.
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;

namespace Subjects;

static class StackDepth
{
    public static readonly OpCode[] AllOpCodes =
        [.. typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null)!).Where(code => code.OpCodeType != OpCodeType.Nternal)];

    static readonly Dictionary<int, (OpCode Code, int Change)> byValue = AllOpCodes.ToDictionary(
        code => (int)(ushort)code.Value, code => (code, Slots(code.StackBehaviourPush) - Slots(code.StackBehaviourPop)));

    public static int GreatestOf(MethodBodyBlock body, MetadataReader reader)
    {
        var known = new Dictionary<int, int>();
        foreach (ExceptionRegion region in body.ExceptionRegions)
        {
            known[region.HandlerOffset] = region.Kind is ExceptionRegionKind.Catch or ExceptionRegionKind.Filter ? 1 : 0;
            if (region.Kind == ExceptionRegionKind.Filter) known[region.FilterOffset] = 1;
        }
        int depth = 0, greatest = 0;
        for (BlobReader il = body.GetILReader(); il.RemainingBytes > 0;)
        {
            depth = known.GetValueOrDefault(il.Offset, depth);
            greatest = Math.Max(greatest, depth);
            int first = il.ReadByte();
            (OpCode code, int change) = byValue[first == 0xfe ? 0xfe00 | il.ReadByte() : first];
            int[] operands = OperandsOf(code, ref il);
            depth += code.StackBehaviourPop == StackBehaviour.Varpop && code != OpCodes.Ret ? ChangeOfCall(code, operands[0], reader) : change;
            if (code == OpCodes.Leave || code == OpCodes.Leave_S) depth = 0;
            if (code.FlowControl is FlowControl.Branch or FlowControl.Cond_Branch)
            {
                foreach (int distance in operands) known[il.Offset + distance] = depth;
            }
            if (code.FlowControl is FlowControl.Branch or FlowControl.Return or FlowControl.Throw) depth = 0;
        }
        return greatest;
    }

    static int Slots(StackBehaviour behaviour) => $"{behaviour}" is "Pop0" or "Push0" ? 0 : $"{behaviour}".Split('_').Length;

    static int[] OperandsOf(OpCode code, ref BlobReader il)
    {
        switch (code.OperandType)
        {
            case OperandType.InlineNone: return [];
            case OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar: return [il.ReadSByte()];
            case OperandType.InlineVar: return [il.ReadUInt16()];
            case OperandType.InlineI8 or OperandType.InlineR: return [il.ReadInt32(), il.ReadInt32()];
            case OperandType.InlineSwitch:
                int[] distances = new int[il.ReadInt32()];
                foreach (ref int distance in distances.AsSpan()) distance = il.ReadInt32();
                return distances;
            default: return [il.ReadInt32()];
        }
    }

    static int ChangeOfCall(OpCode code, int token, MetadataReader reader)
    {
        EntityHandle callee = MetadataTokens.EntityHandle(token);
        if (callee.Kind == HandleKind.MethodSpecification) callee = reader.GetMethodSpecification((MethodSpecificationHandle)callee).Method;
        BlobReader signature = reader.GetBlobReader(callee.Kind switch
        {
            HandleKind.MethodDefinition => reader.GetMethodDefinition((MethodDefinitionHandle)callee).Signature,
            HandleKind.MemberReference => reader.GetMemberReference((MemberReferenceHandle)callee).Signature,
            _ => reader.GetStandaloneSignature((StandaloneSignatureHandle)callee).Signature,
        });
        SignatureHeader header = signature.ReadSignatureHeader();
        if (header.IsGeneric) signature.ReadCompressedInteger();
        int parameters = signature.ReadCompressedInteger();
        if (code == OpCodes.Newobj) return 1 - parameters;
        SignatureTypeCode result;
        while ((result = signature.ReadSignatureTypeCode()) is SignatureTypeCode.OptionalModifier or SignatureTypeCode.RequiredModifier)
        {
            signature.ReadTypeHandle();
        }
        int others = (header.IsInstance && !header.HasExplicitThis ? 1 : 0) + (code == OpCodes.Calli ? 1 : 0);
        return (result == SignatureTypeCode.Void ? 0 : 1) - parameters - others;
    }
}
