// One thread, busy in the framework's own code, which ships precompiled.
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;

namespace Scenarios;

static class Framework
{
    static readonly BigInteger Modulus = BigInteger.Pow(2, 1279) - 1;

    public static JsonObject Run(Session session)
    {
        session.Begin();
        long before = Clocks.ThreadCpuNs();
        while (session.Going)
        {
            TestPrime();
        }
        return new() { ["cpu_ns"] = Clocks.ThreadCpuNs() - before };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool TestPrime() => BigInteger.ModPow(3, Modulus - 1, Modulus).IsOne;
}
