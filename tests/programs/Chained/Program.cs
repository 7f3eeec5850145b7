// Three hot pairs that are declared far apart, and one call from each kind of method that is hard to name.
// Mono's compiler builds this too, so it keeps to C# 7.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Chained
{
    // First here, and so first in an image that has no profile. It never runs.
    public static class Cold
    {
        public static int Unused(int value) => value * 31;
    }

    static class Callers
    {
        [MethodImpl(NoInlining)]
        public static void Hottest() { for (int i = 0; i < 12; i++) Callees.OfHottest(); }

        [MethodImpl(NoInlining)]
        public static void Hotter() { for (int i = 0; i < 6; i++) Callees.OfHotter(); }

        [MethodImpl(NoInlining)]
        public static void Hot() { for (int i = 0; i < 3; i++) Callees.OfHot(); }
    }

    sealed class Shapes : IEnumerable<KeyValuePair<int, string>>, IDisposable
    {
        static Shapes() { Work.Spin(); Work.Done++; }

        [MethodImpl(NoInlining)]
        public Shapes() { Work.Spin(); Work.Done++; }

        [MethodImpl(NoInlining)]
        public void Overloaded(int times) { Work.Spin(); Work.Done += times; }

        public void Overloaded(string text) { Work.Done += text.Length; }

        [MethodImpl(NoInlining)]
        public void Recurse(int depth)
        {
            if (depth == 0) Work.Spin(); else Recurse(depth - 1);
            Work.Done++;
        }

        public Action Lambda() => () => { Work.Spin(); Work.Done++; };

        public async Task SaveAsync()
        {
            await Task.Yield();
            Work.Spin();
        }

        // Its state machine has a comma in its name.
        IEnumerator<KeyValuePair<int, string>> IEnumerable<KeyValuePair<int, string>>.GetEnumerator()
        {
            Work.Spin();
            yield return new KeyValuePair<int, string>(1, "one");
        }

        IEnumerator IEnumerable.GetEnumerator() => throw new NotSupportedException();

        [MethodImpl(NoInlining)]
        void IDisposable.Dispose() { Work.Spin(); Work.Done++; }
    }

    struct Price : IComparable<Price>
    {
        [MethodImpl(NoInlining)]
        public int CompareTo(Price other) { Work.Spin(); return 0; }
    }

    static class Box<T>
    {
        public static class Lid
        {
            [MethodImpl(NoInlining)]
            public static void Open() { Work.Spin(); Work.Done++; }
        }
    }

    static class Work
    {
        public static int Steps;
        public static int Done;
        public static ulong State = 1;

        [MethodImpl(NoInlining)]
        public static void Spin() { for (int i = 0; i < Steps; i++) State = State * 3 + 1; }
    }

    static class Callees
    {
        [MethodImpl(NoInlining)]
        public static void OfHot() { for (int i = 0; i < Work.Steps; i++) Work.State = Work.State * 5 + 1; }

        [MethodImpl(NoInlining)]
        public static void OfHottest() { for (int i = 0; i < Work.Steps; i++) Work.State = Work.State * 9 + 1; }

        [MethodImpl(NoInlining)]
        public static void OfHotter() { for (int i = 0; i < Work.Steps; i++) Work.State = Work.State * 3 + 7; }
    }

    static class Program
    {
        static void Main(string[] arguments)
        {
            Work.Steps = int.Parse(arguments[0]);
            Callers.Hottest();
            Callers.Hotter();
            Callers.Hot();

            var shapes = new Shapes();
            shapes.Overloaded(1);
            shapes.Recurse(4);
            shapes.Lambda()();
            shapes.SaveAsync().Wait();
            Work.Done += shapes.Count();
            ((IDisposable)shapes).Dispose();
            Box<string>.Lid.Open();
            Box<Price>.Lid.Open();
            new List<Price> { new Price(), new Price() }.Sort();
            Console.WriteLine($"{Work.Done} {Work.State}");
        }
    }
}
