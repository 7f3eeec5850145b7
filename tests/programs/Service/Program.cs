// A JSON service on a free loopback port. It prints "ready URL", and serves /quote/N, /orders/N and /shop until its input closes.
using System.Runtime.CompilerServices;
using System.Text.Json.Nodes;

namespace Service;

sealed record Quote(int Item, long Price, string[] Tags);

static class Pricing
{
    static int requests;

    public static int Requests => requests;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Quote QuoteFor(int item)
    {
        Interlocked.Increment(ref requests);
        long price = item;
        for (int i = 0; i < 100_000; i++)
        {
            price = (price * 6364136223846793005 + 1) ^ (price >> 29);
        }
        return new(item, price & 0xffff, ["in stock", "ships today"]);
    }
}

sealed record Order(int Number, string Customer, decimal Total, DateTime Placed, string[] Items);

static class Orders
{
    public static async Task<List<Order>> LatestAsync(int count)
    {
        await Task.Yield();
        return [.. Enumerable.Range(1, count).Select(each => new Order(each, $"Customer {each}", each * 9.5m, DateTime.UnixEpoch, ["tea", "scones"]))];
    }
}

static class Program
{
    static void Main(string[] arguments)
    {
        var options = new WebApplicationOptions { ContentRootPath = AppContext.BaseDirectory };
        WebApplicationBuilder builder = WebApplication.CreateSlimBuilder(options);
        builder.Logging.ClearProviders();
        using WebApplication app = builder.Build();
        app.Urls.Add("http://127.0.0.1:0");
        app.MapGet("/quote/{item:int}", Pricing.QuoteFor);
        app.MapGet("/orders/{count:int}", Orders.LatestAsync);
        app.MapGet("/shop/orders", Shop.Orders);
        app.MapGet("/shop/prices", Shop.Prices);
        if (arguments is ["soak"])
        {
            Troubles.Map(app);
            Vitals.Map(app);
        }
        app.Start();
        Console.WriteLine($"ready {app.Urls.Single()}");
        Console.In.ReadToEnd();
        app.StopAsync().Wait();

        var measurements = new JsonObject
        {
            ["requests"] = Pricing.Requests,
            ["shop_ns"] = new JsonObject { ["orders"] = Shop.OrdersNs.Value, ["prices"] = Shop.PricesNs.Value },
            ["pid"] = Environment.ProcessId,
            ["runtime"] = Environment.Version.ToString(),
        };
        Console.WriteLine(measurements.ToJsonString());
    }
}
