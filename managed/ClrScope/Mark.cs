// A part of the calling thread's tree at one moment, and the figures since then.
using System;
using System.Collections.Generic;
using System.Linq;

namespace ClrScope;

sealed class Mark(ulong top, double elapsedNanoseconds, ArraySegment<Row> rows)
{
    // So that a section's run allocates no rows.
    [ThreadStatic]
    static Row[]? spareRows;

    public ulong Top => top;

    public static Mark At(ulong top, Position now)
    {
        Row[] room = spareRows ?? [];
        spareRows = null;
        return new(top, now.ElapsedNanoseconds, Agent.ReadPaths(top, room));
    }

    // The last use of it.
    public void Release() => spareRows = rows.Array;

    public static Mark AtStart(Position now) => new(now.Root, 0, new([]));

    // What was called under its top, without the top's own time.
    public Stats StatsUntil(Position now)
    {
        List<CallNode> nodes = Grow(Agent.ReadPaths(top, []), now);
        var methods = new Dictionary<uint, MethodStats>();
        for (int index = nodes.Count - 1; index > 0; index--)
        {
            CallNode node = nodes[index];
            node.SelfNanoseconds = Math.Max(node.SelfNanoseconds, 0);
            node.Nanoseconds += node.SelfNanoseconds;
            node.CallsWithCallees += node.Calls;
            if (node.Nanoseconds == 0 && node.CallsWithCallees == 0) continue;
            node.Caller!.Nanoseconds += node.Nanoseconds;
            node.Caller.CallsWithCallees += node.CallsWithCallees;
            node.Caller.Callees.Add(node);
            if (!methods.TryGetValue(node.Id, out MethodStats? method)) methods[node.Id] = method = new(node.Id);
            method.Nanoseconds += node.SelfNanoseconds;
            method.Calls += node.Calls;
        }

        CallNode all = nodes[0];
        double PercentOf(double nanoseconds, long calls) =>
            all.Nanoseconds > 0 ? 100 * nanoseconds / all.Nanoseconds : 100.0 * calls / Math.Max(all.CallsWithCallees, 1);
        foreach (CallNode node in nodes) node.Percent = PercentOf(node.Nanoseconds, node.CallsWithCallees);
        foreach (MethodStats method in methods.Values) method.Percent = PercentOf(method.Nanoseconds, method.Calls);
        foreach (CallNode node in nodes) node.Callees.Sort(LargestFirst);
        List<MethodStats> list = [.. methods.Values];
        list.Sort(LargestFirst);
        return new(TimeSpan.FromTicks((long)((now.ElapsedNanoseconds - elapsedNanoseconds) / 100)), all.Callees, list);
    }

    static int LargestFirst(CallFigures a, CallFigures b) =>
        a.Percent != b.Percent ? b.Percent.CompareTo(a.Percent) : string.CompareOrdinal(a.Name, b.Name);

    // Each node comes after its caller, and the first stands for the top.
    List<CallNode> Grow(ArraySegment<Row> current, Position now)
    {
        Dictionary<ulong, Row> before = rows.ToDictionary(row => row.Path);
        List<CallNode> nodes = [new(0, null)];
        var callees = new Dictionary<Tuple<CallNode, uint>, CallNode>();
        List<KeyValuePair<uint, CallNode>> path = [];
        foreach (Row row in current)
        {
            path.RemoveRange((int)row.Depth, path.Count - (int)row.Depth);
            if (row.Depth == 0)
            {
                path.Add(new(row.Method, nodes[0]));
                continue;
            }
            KeyValuePair<uint, CallNode> caller = path[path.Count - 1];
            uint method = row.Method & ~Row.Resumed;
            // An async method runs its state machine up to the first await, and is one node with it.
            CallNode? node = row.Method != method && caller.Key == method ? caller.Value : null;
            if (node is null && !callees.TryGetValue(Tuple.Create(caller.Value, method), out node))
            {
                nodes.Add(node = callees[Tuple.Create(caller.Value, method)] = new(method, caller.Value));
            }
            path.Add(new(row.Method, node));

            before.TryGetValue(row.Path, out Row earlier);
            long calls = (long)(row.Calls - earlier.Calls);
            if (row.Method == method) node.Calls += calls;
            node.SelfNanoseconds += row.SelfNanoseconds - earlier.SelfNanoseconds - calls * now.CalleeProbeNanoseconds;
            caller.Value.SelfNanoseconds -= calls * now.CallerProbeNanoseconds;
        }
        return nodes;
    }
}
