// One of each construct that the C# compiler renames. It is read, never run.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

static int Twice(int value) => value * 2;
Func<int, int> next = value => Twice(value) + 1;
await Task.Delay(next(args.Length));

namespace Shop
{
    public class Cart : IDisposable, IComparable<KeyValuePair<string, Cart.Line>>
    {
        public class Line { public int Price; }

        static readonly Func<int, int> Tax = price => price / 5;
        readonly List<Line> lines = [];

        public int Count => lines.Count;

        public int Total(int discount)
        {
            int Local(int price) => price - discount;
            return lines.Where(line => line.Price > 0).Where(line => line.Price > discount)
                .Where(line => lines.Contains(line)).Sum(line => Local(line.Price));
        }

        public int Rounded(int step)
        {
            return Round(Count);
            int Round(int price) => price / step;
        }

        public async Task SaveAsync() => await Task.Yield();
        public async Task SaveAsync(string path) => await Task.Yield();
        public async Task SaveAsync<TKey>(TKey key, int retries) => await Task.Yield();
        public IEnumerable<int> Prices() { try { yield return 1; } finally { lines.Clear(); } }
        public IEnumerable<int> Prices(bool net) { yield return 2; }
        public async IAsyncEnumerable<int> Stream(int count) { await Task.Yield(); yield return count; }
        public async IAsyncEnumerable<int> Stream(long count) { await Task.Yield(); yield return 1; }

        public Task Pay()
        {
            Func<string, Task> charge = async card => await Task.Yield();
            async Task Confirm(Guid order) => await charge("card");
            return Confirm(Guid.Empty);
        }

        void IDisposable.Dispose() => lines.ForEach(line => line.Price = 0);
        int IComparable<KeyValuePair<string, Line>>.CompareTo(KeyValuePair<string, Line> other) => 0;
    }

    public class Cart<T> : IEnumerable<KeyValuePair<T, int>>
    {
        public class Line
        {
            public void Add(T item) { }
            public void Merge(Line same, Cart<int>.Line other) { }
        }

        public class Group<TKey> { public void Add(TKey key, T item) { } }

        public Func<T, TOut> Map<TOut>(Func<T, TOut> map) => item => map(item);

        IEnumerator<KeyValuePair<T, int>> IEnumerable<KeyValuePair<T, int>>.GetEnumerator() { yield break; }
        IEnumerator IEnumerable.GetEnumerator() { yield break; }
    }

    public unsafe class Spelling
    {
        public void Integers(sbyte a, byte b, short c, ushort d, int e, uint f, long g, ulong h, nint i, nuint j) { }
        public void Keywords(bool a, char b, float c, double d, decimal e, string f, object g) { }
        public void References(ref int a, out int b, in int c, ref readonly int d, [In, Out] ref int e) => b = 0;
        public virtual void Virtual(in Guid a) { }
        public void Arrays(int[] a, int[,] b, int[][,,] c, List<int[]>[] d) { }
        public void Pointers(void* a, int** b, delegate*<int, void> c, delegate* unmanaged[Cdecl]<long> d) { }
        public void Shorthands(int? a, (int, string) b, (int?, (byte, char))[] c, ValueTuple<int> d) { }
        public void Nested(Dictionary<string, int>.Enumerator a, Cart.Line b, Cart<int>.Group<string> c) { }
        public void Variable(int a, __arglist) { }
    }

    file class Hidden { public void Run(Hidden other) { } }
}
