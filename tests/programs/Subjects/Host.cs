// Throws, collects and writes events while profilers come and go. It answers each line of its input.
using System.Diagnostics.Tracing;

namespace Subjects;

static class Host
{
    [EventSource(Name = "Subjects-Host")]
    sealed class Source : EventSource
    {
        public void Worked() => WriteEvent(1);
        public void Leave() => WriteEvent(2);
    }

    static readonly Source source = new();
    static readonly AutoResetEvent worked = new(false);

    static void Run()
    {
        new Thread(Work) { IsBackground = true }.Start();
        while (Console.ReadLine() is string line)
        {
            if (line == "send it away") source.Leave();
            worked.Reset();
            worked.WaitOne();
            Truth.Note(line, new { has_session = source.IsEnabled() });
        }
    }

    static void Work()
    {
        while (true)
        {
            try
            {
                source.Worked();
                GC.Collect(0);
                throw new InvalidOperationException();
            }
            catch (InvalidOperationException)
            {
                worked.Set();
                Thread.Sleep(5);
            }
        }
    }
}
