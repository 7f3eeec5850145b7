// A thread's calls, as a tree and as a list.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text;

namespace ClrScope;

/// <summary>The traced calls of one thread. Times are real time, without that of the probes.</summary>
public sealed class Stats
{
    internal static readonly Stats Empty = new(TimeSpan.Zero, [], []);

    internal Stats(TimeSpan elapsed, IReadOnlyList<CallNode> tree, IReadOnlyList<MethodStats> list)
    {
        Elapsed = elapsed;
        Tree = tree;
        List = list;
    }

    /// <summary>The time that these figures cover, in traced methods or not.</summary>
    public TimeSpan Elapsed { get; }

    /// <summary>The outermost calls, largest first.</summary>
    public IReadOnlyList<CallNode> Tree { get; }

    /// <summary>Each method once, by its self time, largest first.</summary>
    public IReadOnlyList<MethodStats> List { get; }

    /// <summary>The tree and the list as text, without what is under <paramref name="leastPercent"/>.</summary>
    public string Format(double leastPercent = 1)
    {
        var text = new StringBuilder();
        void AddLine(CallFigures entry, int depth) => text.AppendFormat(
            CultureInfo.InvariantCulture, "{0,6:F1}% {1,12:F3} ms {2,12:N0}  {3}{4}\n", entry.Percent,
            entry.Nanoseconds / 1e6, entry.Calls, new string(' ', 2 * Math.Min(depth, 100)), entry.Name);

        text.AppendFormat(CultureInfo.InvariantCulture, "Elapsed: {0:F3} ms\n", Elapsed.TotalMilliseconds);
        text.Append("\n  Total                        Calls  Method\n");
        var pending = new Stack<KeyValuePair<CallNode, int>>();
        void AddLater(IEnumerable<CallNode> nodes, int depth)
        {
            foreach (CallNode node in nodes.Where(node => node.Percent >= leastPercent).Reverse()) pending.Push(new(node, depth));
        }
        for (AddLater(Tree, 0); pending.Count > 0;)
        {
            KeyValuePair<CallNode, int> next = pending.Pop();
            AddLine(next.Key, next.Value);
            AddLater(next.Key.Children, next.Value + 1);
        }
        text.Append("\n   Self                        Calls  Method\n");
        foreach (MethodStats entry in List.Where(entry => entry.Percent >= leastPercent)) AddLine(entry, 0);
        return text.ToString();
    }

    /// <summary>The same as <see cref="Format"/>.</summary>
    public override string ToString() => Format();
}

/// <summary>What an entry of the list and a node of the tree both have.</summary>
public abstract class CallFigures
{
    private protected CallFigures(uint id)
    {
        Id = id;
        Traced = TracedMethod.Of(id);
    }

    internal uint Id { get; }
    internal double Nanoseconds { get; set; }
    TracedMethod Traced { get; }

    /// <summary>As in clrscope's reports: <c>Shop.Cart&lt;T&gt;.Add(T)</c>.</summary>
    public string Name => Traced.Name;

    /// <summary>Its definition. Null for a dynamic method, for <c>[truncated]</c>, and once it is unloaded.</summary>
    public MethodBase? Method => Traced.Resolve();

    /// <summary>How many began in the time covered. A call that was already in progress has only time.</summary>
    public long Calls { get; internal set; }

    /// <summary>Its time, as a share of that in traced methods, from 0 to 100. If calls are not timed, of the calls.</summary>
    public double Percent { get; internal set; }
}

/// <summary>The calls of one method.</summary>
public sealed class MethodStats : CallFigures
{
    internal MethodStats(uint id) : base(id)
    {
    }

    /// <summary>Its time without that of the traced methods that it calls.</summary>
    public TimeSpan Time => TimeSpan.FromTicks((long)(Nanoseconds / 100));
}

/// <summary>The calls of one method by one path.</summary>
public sealed class CallNode : CallFigures
{
    internal CallNode(uint id, CallNode? caller) : base(id) => Caller = caller;

    internal CallNode? Caller { get; }
    internal List<CallNode> Callees { get; } = [];
    internal double SelfNanoseconds { get; set; }
    internal long CallsWithCallees { get; set; }

    /// <summary>Its time with all that it calls.</summary>
    public TimeSpan Time => TimeSpan.FromTicks((long)(Nanoseconds / 100));

    /// <summary>Its time without that of the traced methods that it calls.</summary>
    public TimeSpan SelfTime => TimeSpan.FromTicks((long)(SelfNanoseconds / 100));

    /// <summary>What it calls, largest first.</summary>
    public IReadOnlyList<CallNode> Children => Callees;
}
