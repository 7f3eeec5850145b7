// Every row of a module's metadata, read with System.Reflection.Metadata. tests/profilers/metadata_rows.cpp makes the same.
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;

namespace Subjects;

sealed class MetadataRows
{
    readonly MetadataReader reader;
    readonly Dictionary<int, object> rows = [];
    readonly List<(MethodDefinitionHandle Method, int Owner, MethodSemanticsAttributes Role)> roles = [];

    MetadataRows(MetadataReader reader) => this.reader = reader;

    public static Dictionary<int, object> Of(MetadataReader reader)
    {
        var all = new MetadataRows(reader);
        all.ReadModule();
        foreach (var type in reader.TypeDefinitions) all.ReadType(type);
        all.ReadReferences();
        all.ReadManifest();
        all.ReadAttributes();
        return all.rows;
    }

    static int? Token(Handle handle) => handle.IsNil ? null : MetadataTokens.GetToken(handle);

    static int[] Parts(Version version) => [version.Major, version.Minor, version.Build, version.Revision];

    void Add(Handle handle, object row) => rows.Add(MetadataTokens.GetToken(handle), row);

    string Text(StringHandle text) => reader.GetString(text);

    string Text(StringHandle space, StringHandle name) => Text(space) == "" ? Text(name) : $"{Text(space)}.{Text(name)}";

    string Hex(BlobHandle blob) => Convert.ToHexString(reader.GetBlobBytes(blob));

    string? HexIfAny(BlobHandle blob) => blob.IsNil ? null : Hex(blob);

    IEnumerable<int> Numbers(TableIndex table) => Enumerable.Range(1, reader.GetTableRowCount(table));

    object?[]? Constant(ConstantHandle handle)
    {
        if (handle.IsNil) return null;
        var constant = reader.GetConstant(handle);
        object? value = reader.GetBlobReader(constant.Value).ReadConstant(constant.TypeCode);
        if (value is char letter) value = (int)letter;
        if (value is float or double) value = BitConverter.DoubleToInt64Bits(Convert.ToDouble(value));
        return [constant.TypeCode.ToString(), value];
    }

    void ReadModule()
    {
        var module = reader.GetModuleDefinition();
        Add(Handle.ModuleDefinition, new { name = Text(module.Name), mvid = reader.GetGuid(module.Mvid), version = reader.MetadataVersion });
        for (var text = reader.GetNextHandle(default(UserStringHandle)); !text.IsNil;)
        {
            var next = reader.GetNextHandle(text);
            int end = next.IsNil ? reader.GetHeapSize(HeapIndex.UserString) : reader.GetHeapOffset(next);
            bool isPadding = end - reader.GetHeapOffset(text) == 1;
            if (!isPadding) Add(text, reader.GetUserString(text));
            text = next;
        }
        foreach (var handle in Numbers(TableIndex.StandAloneSig).Select(MetadataTokens.StandaloneSignatureHandle))
            Add(handle, Hex(reader.GetStandaloneSignature(handle).Signature));
    }

    void ReadType(TypeDefinitionHandle handle)
    {
        var type = reader.GetTypeDefinition(handle);
        var layout = type.GetLayout();
        var offsets = type.GetFields().Select(field => new[] { Token(field), reader.GetFieldDefinition(field).GetOffset() is >= 0 and var offset ? offset : null }).ToArray();
        var members = type.GetMethods().Select(method => (Token: Token(method), Name: Text(reader.GetMethodDefinition(method).Name)))
            .Concat(type.GetFields().Select(field => (Token: Token(field), Name: Text(reader.GetFieldDefinition(field).Name)))).ToArray();
        Add(handle, new
        {
            name = Text(type.Namespace, type.Name),
            short_name = Text(type.Name),
            flags = type.Attributes,
            extends = Token(type.BaseType),
            enclosing = Token(type.GetDeclaringType()),
            // The runtime takes the last dot of a name for the end of its namespace.
            found = Text(type.Name).Contains('.') ? null : Token(handle),
            layout = layout.IsDefault && offsets.All(field => field[1] is null) ? null : new { pack = layout.PackingSize, size = layout.Size, offsets },
            members = members.Select(member => member.Token),
            overrides = type.GetMethodImplementations().Select(reader.GetMethodImplementation).Select(row => new[] { Token(row.MethodBody), Token(row.MethodDeclaration) }),
            generic = ReadGenericParameters(type.GetGenericParameters()),
            permissions = type.GetDeclarativeSecurityAttributes().Select(row => Token(row)),
            attributes = type.GetCustomAttributes().Select(row => Token(row)),
        });
        foreach (var row in type.GetInterfaceImplementations())
            Add(row, new { type = Token(handle), @interface = Token(reader.GetInterfaceImplementation(row).Interface) });
        foreach (var property in type.GetProperties()) ReadProperty(handle, property);
        foreach (var @event in type.GetEvents()) ReadEvent(handle, @event);
        int? owner = MetadataTokens.GetRowNumber(handle) == 1 ? null : Token(handle);
        var byName = members.ToLookup(member => member.Name, member => member.Token);
        foreach (var method in type.GetMethods()) ReadMethod(owner, method, byName);
        foreach (var field in type.GetFields()) ReadField(owner, field, byName);
    }

    void ReadMethod(int? owner, MethodDefinitionHandle handle, ILookup<string, int?> members)
    {
        var method = reader.GetMethodDefinition(handle);
        var import = method.GetImport();
        object?[] props = [owner, Text(method.Name), method.Attributes, Hex(method.Signature), method.RelativeVirtualAddress, method.ImplAttributes];
        Add(handle, new
        {
            props,
            as_member = props,
            found = Token(handle),
            found_as_member = Token(handle),
            namesakes = members[Text(method.Name)].Where(token => token >> 24 == (int)TableIndex.MethodDef),
            is_global = owner is null,
            rva = props[4..],
            pinvoke = import.Module.IsNil ? null : new object?[] { import.Attributes, Text(import.Name), Token(import.Module) },
            roles = roles.Where(role => role.Method == handle).OrderBy(role => role.Owner).Select(role => new[] { role.Owner, (int)role.Role }),
            generic = ReadGenericParameters(method.GetGenericParameters()),
            instantiations = Numbers(TableIndex.MethodSpec).Select(MetadataTokens.MethodSpecificationHandle)
                .Where(row => reader.GetMethodSpecification(row).Method == handle).Select(row => Token(row)),
        });
        foreach (var row in method.GetParameters())
        {
            var parameter = reader.GetParameter(row);
            Add(row, new
            {
                method = Token(handle),
                sequence = parameter.SequenceNumber,
                name = Text(parameter.Name),
                flags = parameter.Attributes,
                constant = Constant(parameter.GetDefaultValue()),
                marshal = HexIfAny(parameter.GetMarshallingDescriptor()),
                found = Token(row),
            });
        }
    }

    void ReadField(int? owner, FieldDefinitionHandle handle, ILookup<string, int?> members)
    {
        var field = reader.GetFieldDefinition(handle);
        object?[] props = [owner, Text(field.Name), field.Attributes, Hex(field.Signature), Constant(field.GetDefaultValue())];
        Add(handle, new
        {
            props,
            as_member = props,
            found = Token(handle),
            found_as_member = Token(handle),
            namesakes = members[Text(field.Name)].Where(token => token >> 24 == (int)TableIndex.Field),
            member_namesakes = members[Text(field.Name)],
            rva = field.GetRelativeVirtualAddress() is > 0 and var rva ? new[] { rva, 0 } : null,
            marshal = HexIfAny(field.GetMarshallingDescriptor()),
        });
    }

    int? Accessor(Handle owner, MethodDefinitionHandle method, MethodSemanticsAttributes role)
    {
        if (!method.IsNil) roles.Add((method, MetadataTokens.GetToken(owner), role));
        return Token(method);
    }

    void ReadProperty(TypeDefinitionHandle type, PropertyDefinitionHandle handle)
    {
        var property = reader.GetPropertyDefinition(handle);
        var methods = property.GetAccessors();
        Add(handle, new
        {
            type = Token(type),
            name = Text(property.Name),
            flags = property.Attributes,
            signature = Hex(property.Signature),
            constant = Constant(property.GetDefaultValue()),
            accessors = new[] { Accessor(handle, methods.Getter, MethodSemanticsAttributes.Getter), Accessor(handle, methods.Setter, MethodSemanticsAttributes.Setter) },
            others = methods.Others.Select(method => Accessor(handle, method, MethodSemanticsAttributes.Other)).ToArray(),
        });
    }

    void ReadEvent(TypeDefinitionHandle type, EventDefinitionHandle handle)
    {
        var @event = reader.GetEventDefinition(handle);
        var methods = @event.GetAccessors();
        Add(handle, new
        {
            type = Token(type),
            name = Text(@event.Name),
            flags = @event.Attributes,
            event_type = Token(@event.Type),
            accessors = new[]
            {
                Accessor(handle, methods.Adder, MethodSemanticsAttributes.Adder),
                Accessor(handle, methods.Remover, MethodSemanticsAttributes.Remover),
                Accessor(handle, methods.Raiser, MethodSemanticsAttributes.Raiser),
            },
            others = methods.Others.Select(method => Accessor(handle, method, MethodSemanticsAttributes.Other)).ToArray(),
        });
    }

    int?[] ReadGenericParameters(GenericParameterHandleCollection parameters)
    {
        foreach (var handle in parameters)
        {
            var parameter = reader.GetGenericParameter(handle);
            Add(handle, new { owner = Token(parameter.Parent), index = parameter.Index, name = Text(parameter.Name), flags = parameter.Attributes });
            foreach (var row in parameter.GetConstraints())
                Add(row, new { parameter = Token(handle), type = Token(reader.GetGenericParameterConstraint(row).Type) });
        }
        return [.. parameters.Select(handle => Token(handle))];
    }

    void ReadReferences()
    {
        foreach (var handle in reader.TypeReferences)
        {
            var type = reader.GetTypeReference(handle);
            Add(handle, new { scope = Token(type.ResolutionScope), name = Text(type.Namespace, type.Name), found = Token(handle) });
        }
        foreach (var handle in reader.MemberReferences)
        {
            var member = reader.GetMemberReference(handle);
            Add(handle, new { parent = Token(member.Parent), name = Text(member.Name), signature = Hex(member.Signature), found = Token(handle) });
        }
        foreach (var handle in Numbers(TableIndex.TypeSpec).Select(MetadataTokens.TypeSpecificationHandle))
            Add(handle, Hex(reader.GetTypeSpecification(handle).Signature));
        foreach (var handle in Numbers(TableIndex.ModuleRef).Select(MetadataTokens.ModuleReferenceHandle))
            Add(handle, Text(reader.GetModuleReference(handle).Name));
        foreach (var handle in Numbers(TableIndex.MethodSpec).Select(MetadataTokens.MethodSpecificationHandle))
        {
            var method = reader.GetMethodSpecification(handle);
            Add(handle, new { method = Token(method.Method), signature = Hex(method.Signature) });
        }
    }

    void ReadAttributes()
    {
        foreach (var handle in reader.CustomAttributes)
        {
            var attribute = reader.GetCustomAttribute(handle);
            Add(handle, new { owner = Token(attribute.Parent), constructor = Token(attribute.Constructor), value = Hex(attribute.Value) });
        }
        foreach (var handle in reader.DeclarativeSecurityAttributes)
        {
            var permission = reader.GetDeclarativeSecurityAttribute(handle);
            Add(handle, new { action = permission.Action, value = Hex(permission.PermissionSet) });
        }
    }

    void ReadManifest()
    {
        var self = reader.GetAssemblyDefinition();
        Add(Handle.AssemblyDefinition, new { name = Text(self.Name), version = Parts(self.Version), culture = Text(self.Culture), key = Hex(self.PublicKey), hash = self.HashAlgorithm, flags = self.Flags });
        foreach (var handle in reader.AssemblyReferences)
        {
            var other = reader.GetAssemblyReference(handle);
            Add(handle, new { name = Text(other.Name), version = Parts(other.Version), culture = Text(other.Culture), key = Hex(other.PublicKeyOrToken), hash = Hex(other.HashValue), flags = other.Flags });
        }
        foreach (var handle in reader.AssemblyFiles)
        {
            var file = reader.GetAssemblyFile(handle);
            Add(handle, new { name = Text(file.Name), hash = Hex(file.HashValue), flags = file.ContainsMetadata ? 0 : 1 });
        }
        foreach (var handle in reader.ExportedTypes)
        {
            var type = reader.GetExportedType(handle);
            Add(handle, new { name = Text(type.Namespace, type.Name), home = Token(type.Implementation), hint = type.GetTypeDefinitionId(), flags = type.Attributes, found = Token(handle) });
        }
        foreach (var handle in reader.ManifestResources)
        {
            var resource = reader.GetManifestResource(handle);
            Add(handle, new { name = Text(resource.Name), home = Token(resource.Implementation), offset = resource.Offset, flags = resource.Attributes, found = Token(handle) });
        }
    }
}
