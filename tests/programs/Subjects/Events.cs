// Writes events, makes the runtime write some, and says what an EventListener made of those.
using System.Collections.Concurrent;
using System.Diagnostics.Tracing;

namespace Subjects;

static class Events
{
    [EventSource(Name = "Subjects-Shop")]
    sealed class Shop : EventSource
    {
        public static class Keywords
        {
            public const EventKeywords Sales = (EventKeywords)0x4, Stock = (EventKeywords)0x8;
        }

        [Event(7, Keywords = Keywords.Sales, Version = 2, Level = EventLevel.Warning, Opcode = EventOpcode.Send)]
        public void Sold(bool flag, char letter, sbyte i8, byte u8, short i16, ushort u16, int i32, uint u32, long i64,
            ulong u64, float f32, double f64, Guid guid, string text) =>
            WriteEvent(7, flag, letter, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, guid, text);

        [Event(8, Keywords = Keywords.Stock)]
        public void OtherKeyword() => WriteEvent(8);

        [Event(9, Level = EventLevel.Verbose)]
        public void OtherLevel() => WriteEvent(9);

        [Event(10)]
        public void Closing(string why) => WriteEvent(10, why);

        protected override void OnEventCommand(EventCommandEventArgs command) => Truth.Note("command", command.Arguments);
    }

    [EventSource(Name = "Subjects-Described")]
    sealed class Described() : EventSource(EventSourceSettings.EtwSelfDescribingEventFormat)
    {
        public void Listed(int[] sizes, string label) => WriteEvent(1, sizes, label);
    }

    sealed class RuntimeListener : EventListener
    {
        public ConcurrentQueue<EventWrittenEventArgs> Heard { get; } = new();

        protected override void OnEventSourceCreated(EventSource source)
        {
            if (source.Name == "Microsoft-Windows-DotNETRuntime")
                EnableEvents(source, EventLevel.Verbose, (EventKeywords)0xC019);
        }

        protected override void OnEventWritten(EventWrittenEventArgs written) => Heard.Enqueue(written);
    }

    static void Run()
    {
        using var shop = new Shop();
        shop.Sold(true, 'é', -8, 200, -1600, 60000, -320000, 4000000000, long.MinValue, ulong.MaxValue, 0.5f, -0.1,
            new Guid("00112233-4455-6677-8899-AABBCCDDEEFF"), "grüß 😀");
        shop.OtherKeyword();
        shop.OtherLevel();
        using var described = new Described();
        described.Write("Nested", new { paid = true, buyer = new { name = "Ann", age = 30 } });
        described.Write("Stamped", new { when = DateTime.FromFileTimeUtc(133_000_000_000_000_000) });
        described.Listed([1, -2, 3], "s");
        Truth.Checkpoint("write");

        Truth.Note("enabled", shop.IsEnabled());
        shop.Closing("late");
        Truth.Checkpoint("stop");
        Truth.Note("enabled", shop.IsEnabled());
        shop.Closing("again");

        Truth.Checkpoint("take the runtime's");
        ListenToRuntime();
        Truth.Checkpoint("start another");
    }

    static void ListenToRuntime()
    {
        var listener = new RuntimeListener();
        GC.KeepAlive(new byte[1 << 20]);
        GC.Collect();
        System.Reflection.Assembly.Load("System.Formats.Tar");
        Contend();
        try
        {
            throw new TimeoutException("the last");
        }
        catch (TimeoutException)
        {
        }
        while (!listener.Heard.Any(heard => heard.Payload!.Contains("the last"))) Thread.Sleep(5);
        listener.Dispose();
        Truth.Note("heard", listener.Heard.Select(heard => new
        {
            name = heard.EventName,
            values = heard.PayloadNames!.Zip(heard.Payload!.Select(value => value is nint word ? (long)word : value))
                .ToDictionary(),
        }));
    }

    static void Contend()
    {
        object gate = new();
        var waiter = new Thread(() => Monitor.Enter(gate));
        lock (gate)
        {
            waiter.Start();
            while (!waiter.ThreadState.HasFlag(ThreadState.WaitSleepJoin)) Thread.Sleep(1);
        }
        waiter.Join();
    }
}
