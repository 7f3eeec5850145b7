// Methods on either side of each rule that chooses what is traced.
using ClrScope;
using static Traced.Counter;

namespace Traced;

static class Choices
{
    public static object Run()
    {
        int sum = 0;
        for (int round = 0; round < 3; round++)
        {
            sum += Small(round) + Looping(round) + Long(round) + OptedOut(round) + OptedOutAsync(round).Result;
            sum += Quiet.Inner.Nested(round) + SmallAsync().Result + Uri.EscapeDataString($"a {round}").Length;
        }
        InSection();
        return new { sum, minor = Minor(Environment.Version), counts = Take() };
    }

    [DontTrace]
    static int Minor(Version version) => version.MinorRevision + version.MinorRevision;

    static int Small(int number)
    {
        Count();
        return number + 1;
    }

    static void InSection()
    {
        using (Profiler.Profile("small")) Count();
    }

    static int Looping(int number)
    {
        Count();
        while (number % 7 != 0) number++;
        return number;
    }

    static int Long(int n)
    {
        Count();
        return n * n + n / 3 + (n ^ 5) + (n << 2) + n % 9 + (n | 8) + (n & 6) + n * 11 + n / 13 + (n >> 1) + n * 17 + n % 19 + n / 23;
    }

    [DontTrace]
    static int OptedOut(int number)
    {
        int Local()
        {
            while (number % 7 != 0) number++;
            return number;
        }
        return Enumerable.Range(0, 2).Sum(other => Local() + other);
    }

    [DontTrace]
    static async Task<int> OptedOutAsync(int number)
    {
        await Task.Yield();
        return number;
    }

    [DontTrace]
    static async Task SmallAsync(int delay) => await Task.Delay(delay);

    static async Task<int> SmallAsync()
    {
        Count();
        await Task.Yield();
        return 1;
    }

    [DontTrace]
    static class Quiet
    {
        public static class Inner
        {
            public static int Nested(int number)
            {
                while (number % 7 != 0) number++;
                return number;
            }
        }
    }
}
