// Threads that work for less than a tick of the system's clock and then wait, each in its own way.
using System.IO.Pipes;
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;

namespace Scenarios;

static class Bursts
{
    public static JsonObject Run(Session session)
    {
        using var writer = new AnonymousPipeServerStream(PipeDirection.Out);
        using var reader = new AnonymousPipeClientStream(PipeDirection.In, writer.ClientSafePipeHandle);
        long napperNs = 0;
        long readerNs = 0;
        session.Begin();
        Thread napping = Worker.Start("naps", () => napperNs = Clocks.CpuNsOf(() => Repeat(() => Nap(session))));
        Thread reading = Worker.Start("reads", () => readerNs = Clocks.CpuNsOf(() => Repeat(() => Read(reader))));
        while (session.Going)
        {
            writer.WriteByte(1);
            Thread.Sleep(13);
        }
        writer.WriteByte(0);
        napping.Join();
        reading.Join();
        return new() { ["threads"] = new JsonObject { ["naps"] = napperNs, ["reads"] = readerNs } };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Repeat(Func<bool> wait)
    {
        while (wait())
        {
            Burn.Steps(Random.Shared.Next(1_000_000, 3_000_000));
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool Nap(Session session)
    {
        Thread.Sleep(7);
        return session.Going;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool Read(Stream pipe) => pipe.ReadByte() == 1;
}
