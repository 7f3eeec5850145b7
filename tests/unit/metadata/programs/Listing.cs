// Lists an assembly as System.Reflection.Metadata reads it: its identity, then every STRIDE-th method, one a line.
// Usage: Listing PATH|CoreLib STRIDE
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

string path = args[0] == "CoreLib" ? typeof(object).Assembly.Location : args[0];
int stride = int.Parse(args[1]);
using var image = new PEReader(File.OpenRead(path));
using var output = new StreamWriter(Console.OpenStandardOutput());
MetadataReader reader = image.GetMetadataReader();
var types = new TypeText(reader);

output.WriteLine(path);
output.WriteLine(reader.GetString(reader.GetAssemblyDefinition().Name));
output.WriteLine(reader.GetGuid(reader.GetModuleDefinition().Mvid));
DebugDirectoryEntry pdb = image.ReadDebugDirectory().FirstOrDefault(entry => entry.IsPortableCodeView);
output.WriteLine(pdb.IsPortableCodeView ? $"{image.ReadCodeViewDebugDirectoryData(pdb).Guid}-{pdb.Stamp:x8}" : "");
output.WriteLine(reader.MethodDefinitions.Count);

foreach (MethodDefinitionHandle handle in reader.MethodDefinitions.Where((_, index) => index % stride == 0))
{
    MethodDefinition method = reader.GetMethodDefinition(handle);
    TypeDefinitionHandle owner = method.GetDeclaringType();
    output.WriteLine(string.Join('\t', FullName(owner), Names(reader.GetTypeDefinition(owner).GetGenericParameters()),
        reader.GetString(method.Name), Names(method.GetGenericParameters()),
        TypeText.Of(method.DecodeSignature(types, null))));
}

string Names(IEnumerable<GenericParameterHandle> parameters) =>
    string.Concat(parameters.Select(each => reader.GetString(reader.GetGenericParameter(each).Name) + ","));

string FullName(TypeDefinitionHandle handle)
{
    TypeDefinition type = reader.GetTypeDefinition(handle);
    string name = (type.Namespace.IsNil ? "" : reader.GetString(type.Namespace) + ".") + reader.GetString(type.Name);
    return type.GetDeclaringType().IsNil ? name : FullName(type.GetDeclaringType()) + "+" + name;
}

// A type as ELEMENT DETAIL(OPERAND,...), which leaves out nothing that a signature holds.
sealed class TypeText(MetadataReader reader) : ISignatureTypeProvider<string, object?>
{
    public static string Of(MethodSignature<string> method) =>
        Node((int)method.Header.CallingConvention, method.GenericParameterCount, [method.ReturnType, .. method.ParameterTypes]);

    static string Node(int element, object? detail, params string[] operands) =>
        $"{element} {detail}({string.Concat(operands.Select(operand => operand + ","))})";

    public string GetPrimitiveType(PrimitiveTypeCode code) => Node((int)code, null);
    public string GetPointerType(string type) => Node(0x0f, null, type);
    public string GetByReferenceType(string type) => Node(0x10, null, type);
    public string GetGenericTypeParameter(object? context, int index) => Node(0x13, index);
    public string GetArrayType(string type, ArrayShape shape) => Node(0x14, shape.Rank, type);
    public string GetGenericInstantiation(string type, ImmutableArray<string> arguments) => Node(0x15, null, [type, .. arguments]);
    public string GetFunctionPointerType(MethodSignature<string> signature) => Node(0x1b, Of(signature));
    public string GetSZArrayType(string type) => Node(0x1d, null, type);
    public string GetGenericMethodParameter(object? context, int index) => Node(0x1e, index);
    public string GetPinnedType(string type) => Node(0x45, null, type);
    public string GetModifiedType(string modifier, string type, bool required) => (required ? "required " : "optional ") + type;

    public string GetTypeFromDefinition(MetadataReader _, TypeDefinitionHandle handle, byte kind) =>
        Node(kind, reader.GetString(reader.GetTypeDefinition(handle).Name));

    public string GetTypeFromReference(MetadataReader _, TypeReferenceHandle handle, byte kind) =>
        Node(kind, reader.GetString(reader.GetTypeReference(handle).Name));

    public string GetTypeFromSpecification(MetadataReader _, object? context, TypeSpecificationHandle handle, byte kind) =>
        Node(kind, MetadataTokens.GetToken(handle));
}
