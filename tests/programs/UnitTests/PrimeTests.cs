// One slow test, for profiling `dotnet test`.
using System.Runtime.CompilerServices;
using Xunit;

namespace UnitTests;

public class PrimeTests
{
    [Fact]
    public void CountsThePrimesBelowTwoMillion() => Assert.Equal(148_933, CountPrimes(2_000_000));

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int CountPrimes(int limit)
    {
        int count = 0;
        for (int candidate = 2; candidate < limit; candidate++)
        {
            int divisor = 2;
            while (divisor * divisor <= candidate && candidate % divisor != 0)
            {
                divisor++;
            }
            count += divisor * divisor > candidate ? 1 : 0;
        }
        return count;
    }
}
