using System;

[assembly: ClrScope.DontTrace]

namespace ClrScope;

/// <summary>Keeps a method, a type with its nested types, or an assembly out of every trace.</summary>
[AttributeUsage(
    AttributeTargets.Assembly | AttributeTargets.Class | AttributeTargets.Struct | AttributeTargets.Interface
        | AttributeTargets.Constructor | AttributeTargets.Method,
    Inherited = false)]
public sealed class DontTraceAttribute : Attribute;
