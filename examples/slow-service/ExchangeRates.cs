// Sync over async: a thread of the pool stands still until the answer comes. An await would free it.
namespace SlowService;

static class ExchangeRates
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static decimal Convert(decimal dollars, string currency)
    {
        decimal rate = FetchRateAsync(currency).Result;
        return Math.Round(dollars * rate, 2);
    }

    static async Task<decimal> FetchRateAsync(string currency)
    {
        await Task.Delay(50);
        return currency == "EUR" ? 0.92m : 1m;
    }
}
