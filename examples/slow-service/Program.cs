// A shop's web service with five planted faults, one in each of the other files, and customers of its own to set them
// off. It listens on a free loopback port, and runs until Ctrl-C.
//
// The faulty methods are small enough to be inlined, and an attach would then name their callers. So they forbid it.
global using System.Runtime.CompilerServices;
using SlowService;

WebApplicationBuilder builder = WebApplication.CreateSlimBuilder(new WebApplicationOptions { ContentRootPath = AppContext.BaseDirectory });
builder.Logging.ClearProviders();
await using WebApplication app = builder.Build();
app.Urls.Add("http://127.0.0.1:0");
app.MapGet("/catalog", () => Catalog.RenderPage().Length);
app.MapGet("/visit", () => VisitLog.Remember("/visit"));
app.MapGet("/reserve", () => Inventory.Reserve(item: 7));
app.MapGet("/price", () => ExchangeRates.Convert(19.90m, "EUR"));
app.MapGet("/import", () => OrderImport.TotalQuantity());
await app.StartAsync();

// Enough threads from the start, so that the faults do not take turns.
ThreadPool.SetMinThreads(16, 16);
using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = new(app.Urls.Single()) };
(string Path, int Customers, int PauseMs)[] traffic =
    [("/catalog", 1, 10), ("/visit", 1, 10), ("/reserve", 4, 1), ("/price", 4, 1), ("/import", 1, 10)];
await Task.WhenAll(traffic.Select(each => client.GetStringAsync(each.Path)));
Task[] customers = [.. traffic.SelectMany(each => Enumerable.Range(0, each.Customers).Select(_ => Shop(each.Path, each.PauseMs)))];
Console.WriteLine($"ready: clrscope record -p {Environment.ProcessId} -e all -d 10s");

await Task.WhenAll(customers);
await app.StopAsync();

async Task Shop(string path, int pauseMs)
{
    while (!app.Lifetime.ApplicationStopping.IsCancellationRequested)
    {
        await client.GetStringAsync(path);
        await Task.Delay(pauseMs);
    }
}
