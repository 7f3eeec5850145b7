// A scenario's dialogue with whoever started it: "ready", the time to stop, and the measurements as one line of JSON.
using System.Text.Json.Nodes;

namespace Scenarios;

sealed class Session(Options options)
{
    // A gated run waits before and after its work, so that a tool which attaches can see all of it.
    readonly bool gated = options.Integer("gated", 0) != 0;
    volatile bool going = true;
    ProcessTimes timesAtStart;

    public Options Options => options;

    public bool Going => going;

    public void Begin()
    {
        Console.WriteLine("ready");
        if (gated)
        {
            Console.ReadLine();
        }
        timesAtStart = Clocks.Process();
        Worker.Start("stopper", StopInTime);
    }

    public void Finish(JsonObject measurements)
    {
        ProcessTimes times = Clocks.Process();
        measurements["user_ns"] = times.UserNs - timesAtStart.UserNs;
        measurements["kernel_ns"] = times.KernelNs - timesAtStart.KernelNs;
        measurements["pid"] = Environment.ProcessId;
        measurements["runtime"] = Environment.Version.ToString();
        Console.WriteLine(measurements.ToJsonString());
        if (gated)
        {
            Console.In.ReadToEnd();
        }
    }

    void StopInTime()
    {
        if (options.Number("seconds") is { } seconds)
        {
            Thread.Sleep(TimeSpan.FromSeconds(seconds));
        }
        else
        {
            Console.In.ReadToEnd();
        }
        going = false;
    }
}
