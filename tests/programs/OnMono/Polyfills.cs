// What the shared sources use and Mono's framework lacks.
using System.Collections;
using System.Diagnostics;
using System.Globalization;
using System.Reflection;
using ClrScope;

namespace System.Runtime.CompilerServices
{
    static class IsExternalInit;

    sealed class SkipLocalsInitAttribute : Attribute;
}

namespace System.Text.Json
{
    sealed class JsonSerializerOptions
    {
        public bool IncludeFields { get; init; }
    }

    [DontTrace]
    static class JsonSerializer
    {
        public static string Serialize(object? value, JsonSerializerOptions? options = null) => value switch
        {
            null => "null",
            bool truth => truth ? "true" : "false",
            string or Guid => $"\"{string.Concat(value.ToString().Select(Escaped))}\"",
            IFormattable number => number.ToString(null, CultureInfo.InvariantCulture),
            IDictionary map => Members(map.Keys.Cast<object>().Select(key => (key.ToString(), (object?)map[key]))),
            IEnumerable items => $"[{string.Join(",", items.Cast<object>().Select(item => Serialize(item)))}]",
            _ => Members(value.GetType().GetProperties().Select(member => (member.Name, (object?)member.GetValue(value)))),
        };

        static string Escaped(char each) => each is < ' ' or > '~' or '"' or '\\' ? $"\\u{(int)each:x4}" : each.ToString();

        static string Members(IEnumerable<(string Name, object? Value)> members) =>
            $"{{{string.Join(",", members.Select(member => $"{Serialize(member.Name)}:{Serialize(member.Value)}"))}}}";
    }
}

namespace Traced
{
    [DontTrace]
    static class Polyfills
    {
        extension(Stopwatch)
        {
            public static TimeSpan GetElapsedTime(long start) =>
                TimeSpan.FromTicks((long)((Stopwatch.GetTimestamp() - start) * 1e7 / Stopwatch.Frequency));
        }

        public static T CreateDelegate<T>(this MethodInfo method) where T : Delegate => (T)method.CreateDelegate(typeof(T));
    }
}
