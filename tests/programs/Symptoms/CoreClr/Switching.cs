// One thread waits for another every few microseconds, and then works without a pause.
using System.IO.Pipes;
using System.Runtime.CompilerServices;
using Scenarios;

namespace Symptoms;

static class Switching
{
    public static object Run()
    {
        using AnonymousPipeServerStream ask = new(PipeDirection.Out), answer = new(PipeDirection.Out);
        using AnonymousPipeClientStream asked = new(PipeDirection.In, ask.ClientSafePipeHandle);
        using AnonymousPipeClientStream answered = new(PipeDirection.In, answer.ClientSafePipeHandle);
        var partner = new Thread(() =>
        {
            while (asked.ReadByte() == 1) answer.WriteByte(1);
        });
        partner.Start();
        long restless = Clocks.CpuNsOf(() => Restless(ask, answered));
        ask.WriteByte(0);
        partner.Join();
        return new { Restless = restless, Calm = Clocks.CpuNsOf(Calm) };
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Restless(Stream ask, Stream answered)
    {
        for (int turn = 0; turn < 50_000; turn++)
        {
            Burn.Steps(10_000);
            ask.WriteByte(1);
            answered.ReadByte();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Calm()
    {
        for (int turn = 0; turn < 50_000; turn++) Burn.Steps(10_000);
    }
}
