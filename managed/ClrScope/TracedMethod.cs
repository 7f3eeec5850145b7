// What the agent's id of a method stands for.
using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace ClrScope;

sealed class TracedMethod(string moduleId, int token, string name)
{
    static readonly ConcurrentDictionary<uint, TracedMethod> Known = new();

    public string Name => name;

    // Not kept, since that would keep a collectible assembly loaded.
    public MethodBase? Resolve() => token == 0 ? null : AppDomain.CurrentDomain.GetAssemblies()
        .Where(assembly => !assembly.IsDynamic)
        .Select(assembly => assembly.ManifestModule)
        .FirstOrDefault(module => module.ModuleVersionId.ToString() == moduleId)?.ResolveMethod(token);

    public static TracedMethod Of(uint id)
    {
        if (Known.TryGetValue(id, out TracedMethod? known)) return known;
        if (Agent.Describe(id)?.Split([' '], 3) is not { } facts) return new("", 0, "[unknown]");
        return Known.GetOrAdd(id, new TracedMethod(facts[0], int.Parse(facts[1], CultureInfo.InvariantCulture), facts[2]));
    }
}
