// Spells by reflection the classes and functions that the profiler "names" has met so far.
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Text.RegularExpressions;

namespace Subjects;

// `arguments` stand for generic parameters. Names are brief, without namespaces, inside the type `scope`.
sealed class ReflectedNames(Dictionary<Type, Type> arguments, Type? scope = null)
{
    static readonly Type Shared = Type.GetType("System.__Canon")!;

    static readonly Dictionary<Type, string> Keywords = new[]
    {
        typeof(void), typeof(bool), typeof(char), typeof(sbyte), typeof(byte), typeof(short), typeof(ushort),
        typeof(int), typeof(uint), typeof(long), typeof(ulong), typeof(nint), typeof(nuint), typeof(float),
        typeof(double), typeof(decimal), typeof(string), typeof(object),
    }.Zip("void bool char sbyte byte short ushort int uint long ulong nint nuint float double decimal string object".Split())
        .ToDictionary();

    // The ids must not be of anything that can be unloaded.
    public static void Note()
    {
        var classes = new Dictionary<long, string>();
        var functions = new Dictionary<long, string>();
        foreach (string line in File.ReadAllText(Environment.GetEnvironmentVariable("TEST_NOTES")!).Split('\n')[..^1])
        {
            if (!line.StartsWith("[\"met ")) continue;
            JsonElement facts = JsonDocument.Parse(line).RootElement[1];
            long id = facts[0].GetInt64();
            if (line.StartsWith("[\"met class"))
            {
                classes[id] = new ReflectedNames([]).Spell(Type.GetTypeFromHandle(RuntimeTypeHandle.FromIntPtr((nint)id))!);
                continue;
            }
            // Before .NET 10 the runtime gives no class for shared code, and reflection needs one.
            if (facts[2].GetInt64() == 0) continue;
            var owner = RuntimeTypeHandle.FromIntPtr((nint)facts[2].GetInt64());
            MethodBase method = MethodBase.GetMethodFromHandle(RuntimeMethodHandle.FromIntPtr((nint)id), owner)!;
            if (IsPlain(method)) functions[id] = Spell(method, facts[3].EnumerateArray().Select(argument => Type.GetTypeFromHandle(RuntimeTypeHandle.FromIntPtr((nint)argument.GetInt64()))!));
        }
        Truth.Note("met class", classes);
        Truth.Note("met function", functions);
    }

    // Naming.cs writes down the names of the other kinds.
    static bool IsPlain(MethodBase method) =>
        !method.Name.Contains('<') && method.Name.LastIndexOf('.') <= 0
        && !Levels(method.DeclaringType!).Any(level => level.Name.Contains('<'))
        && !method.GetParameters().Any(parameter => parameter.ParameterType.ToString().Contains('('));

    static Type[] Levels(Type? type) =>
        type is null ? [] : [.. Levels(type.DeclaringType), type.IsGenericType ? type.GetGenericTypeDefinition() : type];

    static string Spell(MethodBase method, IEnumerable<Type> methodArguments)
    {
        MethodBase definition = method.Module.ResolveMethod(method.MetadataToken)!;
        Type owner = definition.DeclaringType!;
        Type[] own = definition.IsGenericMethod ? definition.GetGenericArguments() : [];
        var arguments = owner.GetGenericArguments().Concat(own)
            .Zip(method.DeclaringType!.GetGenericArguments().Concat(methodArguments)).ToDictionary();
        ReflectedNames full = new(arguments), brief = new(arguments, owner);
        return $"{full.InFull(owner)}.{method.Name}{full.Bracketed(own)}({string.Join(", ", definition.GetParameters().Select(brief.Spell))})";
    }

    string Spell(ParameterInfo parameter)
    {
        if (!parameter.ParameterType.IsByRef) return Spell(parameter.ParameterType);
        bool Has(string name) => parameter.CustomAttributes.Any(attribute => attribute.AttributeType.Name == name);
        string keyword = parameter.IsOut && !parameter.IsIn ? "out"
            : Has(nameof(IsReadOnlyAttribute)) ? "in"
            : Has(nameof(RequiresLocationAttribute)) ? "ref readonly" : "ref";
        return $"{keyword} {Spell(parameter.ParameterType.GetElementType()!)}";
    }

    string Spell(Type type)
    {
        if (Keywords.TryGetValue(type, out string? keyword)) return keyword;
        if (type.IsPointer) return Spell(type.GetElementType()!) + "*";
        if (type.IsArray)
        {
            string[] item = Regex.Split(Spell(type.GetElementType()!), @"((?:\[,*\])+)$");
            return $"{item[0]}[{new string(',', type.GetArrayRank() - 1)}]{item.ElementAtOrDefault(1)}";
        }
        if (type.IsGenericParameter)
        {
            Type argument = arguments.GetValueOrDefault(type, Shared);
            return argument == Shared ? type.Name : new ReflectedNames([], scope is null ? null : Shared).Spell(argument);
        }
        string[] items = [.. Items(type).Select(Spell)];
        if (type is { Namespace: "System", Name: "Nullable`1" }) return items[0] + "?";
        bool isTuple = type.Namespace == "System" && type.Name.StartsWith("ValueTuple`") && items.Length is > 1 and < 8;
        return isTuple ? $"({string.Join(", ", items)})" : InFull(type);
    }

    // A type's arguments, with its own parameters wherever the runtime has no real one.
    static Type[] Items(Type type) => [.. type.GetGenericArguments().Zip(Levels(type)[^1].GetGenericArguments(),
        (argument, parameter) => argument == Shared || (argument.IsGenericParameter && type.IsGenericTypeDefinition) ? parameter : argument)];

    string Bracketed(Type[] items) => items.Length == 0 ? "" : $"<{string.Join(", ", items.Select(Spell))}>";

    string InFull(Type type)
    {
        List<string> parts = scope is null && type.Namespace is { } space ? [space] : [];
        Type[] levels = Levels(type), items = Items(type);
        int used = 0;
        foreach (Type level in levels)
        {
            Type[] own = items[used..level.GetGenericArguments().Length];
            bool isImplied = parts.Count == 0 && level != levels[^1] && Levels(scope).Contains(level)
                && own.Select((item, index) => item.IsGenericTypeParameter && item.GenericParameterPosition == used + index).All(same => same);
            if (!isImplied) parts.Add(Regex.Replace(Regex.Unescape(level.Name), @"^<\w*>F[0-9A-F]+__|`\d+$", "") + Bracketed(own));
            used += own.Length;
        }
        return string.Join('.', parts);
    }
}
