// One of each kind of type and method that has a name, for the subjects in Naming.cs.
using System.Runtime.CompilerServices;

namespace Named;

public class Line;

public struct Pair<TFirst, TSecond>;

public class Größe
{
    public static void 测量(Größe größe) { }
}

public class Refusal<T> : Exception;

public class Cart<T> : IDisposable
{
    public class Shelf<TKey>
    {
        public void Put(TKey key, T item, Shelf<TKey> next) { }
    }

    public void Add(T item) { }

    public void AddAll(T[] items, ref T last, out int count) => count = 0;

    public List<TResult>? Map<TResult>(Func<T, TResult> map, Line line) => null;

    public async Task SaveAsync<TKey>(TKey key, T item) => await Task.Yield();

    public IEnumerable<T> Items(int count)
    {
        yield break;
    }

    public void Total<TSum>(TSum start)
    {
        int step = 1;
        Action<Line> add = line => step++;
        add(new Line());
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public int Refuse<TWhy>(TWhy why) => throw new Refusal<T>();

    void IDisposable.Dispose() { }
}

public static unsafe class Till
{
    static Till() { }

    public static int Raw(byte* bytes, delegate* unmanaged<int, void> done, int[][,] grid, (int, string)? pair) => 0;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Round(int step)
    {
        return Up(7) + 1;
        [MethodImpl(MethodImplOptions.NoInlining)]
        int Up(int price) => price / step;
    }

    // Runs only in a copy of this assembly that is then unloaded.
    public static object Unloadable() => new List<Pair<Größe, sbyte>> { default };
}
