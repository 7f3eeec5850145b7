// Calls with values of every kind. Nothing that a watch must not run may run, and the result says whether any did.
using System.Globalization;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Traced;

enum Colour : byte { Red, Green = 200 }

enum Level { Low = -2, High = 2 }

[Flags]
enum Access : long { None = 0, Read = 1, Write = 2, Both = 3, Share = 1L << 40 }

record struct Point(int X, double Y);

struct Mixed
{
    public byte Small;
    public string? Name;
    public Point At;
    public int? Maybe;
    public Colour Colour;
    public KeyValuePair<string, long> Pair;

    [MethodImpl(NoInlining)]
    public int Grow(int by) => Small += (byte)by;
}

class Animal(string name)
{
    public static int Intrusions;

    readonly int legs = 4;

    public string Name { get; } = name;

    public int Legs => legs + 0 * ++Intrusions;

    public override string ToString() => $"{++Intrusions}";
}

sealed class Dog : Animal
{
    public Dog? Friend;
    public DateTime Born = new(2020, 2, 29);

    public Dog(string name) : base(name) { }

    [MethodImpl(NoInlining)]
    public string Rename(string to) => (Friend = new Dog(to)).Name;
}

sealed class Crate<T>(T item)
{
    public readonly T Item = item;
    public readonly (T, int)? Tagged = (item, 1);

    [MethodImpl(NoInlining)]
    public TOther Swap<TOther>(T old, TOther other) => other;
}

sealed class RefusedException(int code) : Exception("refused", new FormatException("inner"))
{
    public readonly int Code = code;

    public override string Message => $"{++Animal.Intrusions}";
}

static unsafe class Values
{
    static readonly decimal[] Decimals = [0m, -1.50m, 0.0000000000000000000000000001m, decimal.MaxValue];
    static readonly DateTime Moment = new DateTime(2024, 2, 29, 23, 59, 58, DateTimeKind.Utc).AddTicks(1234567);
    static readonly DateTimeOffset Zoned = new(1999, 12, 31, 22, 0, 0, TimeSpan.FromMinutes(-210));
    static readonly TimeSpan Length = -new TimeSpan(3, 4, 5, 6, 7);
    static readonly Guid Id = new("00112233-4455-6677-8899-aabbccddeeff");

    public static object Run()
    {
        Numbers(true, 'é', sbyte.MinValue, byte.MaxValue, -300, 60_000, int.MinValue, uint.MaxValue, long.MinValue, ulong.MaxValue);
        Reals(0.1f, -2.5e300, double.NaN, (IntPtr)(-5), (int*)0x1234);
        Enums(Colour.Green, Level.Low, (Level)(-7), Access.Read | Access.Share, Access.Both);
        Texts("größer 😀", "", null, new string('x', 199) + "😀 and more", "\u001b[2J\n\"\u009b\u202e");
        Nullables(5, null, Colour.Red, new Point(1, 2));
        Money(Decimals, Moment, Zoned, Length, Id);
        var mixed = new Mixed { Small = 1, Name = "m", At = new(3, 0.5), Maybe = 9, Colour = Colour.Green, Pair = new("k", 8) };
        Structs(mixed, (1, "one"));
        mixed.Grow(2);
        string[] words = ["old"];
        References(ref mixed.At, ref words[0], out _, in Moment);
        Boxes(7, Colour.Green, new Point(1, 2), "text", (Action)(() => { }));
        Collections([.. Enumerable.Range(0, 25)], ["a", null], [new(1, 2)], new int[,] { { 1, 2 }, { 3, 4 } }, [[5], []], [Level.High]);
        Odd(OfOneFrom(5, "late"));
        Spans(stackalloc long[] { 1, 2, 3 }, "abcdef".AsSpan(2), words, default);
        Unreadable(new Span<int>((void*)0x1000, 4), ref *(int*)0);
        Clear([1, 2, 3]);
        var dog = new Dog("Rex");
        dog.Friend = dog;
        dog.Rename("Max");
        new Crate<string>("s").Swap("old", 2.5);
        new Crate<Point>(new(1, 2)).Swap(new(3, 4), dog.Friend);
        Outer(3);
        LaterAsync(11).Wait();
        NowAsync(12).Wait();
        _ = Counting(13).Sum();
        Locals(4);
        return new
        {
            intrusions = Animal.Intrusions,
            decimals = Decimals.Select(each => each.ToString(CultureInfo.InvariantCulture)),
            moment = Moment.ToString("O"),
            zoned = Zoned.ToString("yyyy-MM-ddTHH:mm:sszzz"),
            length = Length.ToString("c"),
            id = Id.ToString(),
        };
    }

    static Array OfOneFrom(int first, string item)
    {
        var array = Array.CreateInstance(typeof(string), [1], [first]);
        array.SetValue(item, first);
        return array;
    }

    static void Numbers(bool yes, char letter, sbyte i1, byte u1, short i2, ushort u2, int i4, uint u4, long i8, ulong u8) { }

    static float Reals(float single, double real, double nan, IntPtr native, int* pointer) => single;

    static Level Enums(Colour colour, Level negative, Level unnamed, Access flags, Access named) => Level.High;

    static string? Texts(string text, string empty, string? none, string cut, string control) => none;

    static int? Nullables(int? some, int? none, Colour? colour, Point? point) => some + 1;

    static decimal Money(decimal[] amounts, DateTime moment, DateTimeOffset zoned, TimeSpan length, Guid id) => amounts[1];

    static Point Structs(Mixed mixed, (int, string) pair) => mixed.At;

    static ref Point References(ref Point point, ref string word, out long count, in DateTime moment)
    {
        (point.X, word, count) = (30, "new", 99);
        return ref point;
    }

    static void Boxes(object number, Enum colour, object point, IComparable text, Delegate action) { }

    static void Collections(int[] many, List<string?> list, Point[] points, int[,] square, int[][] jagged, Level[] levels) { }

    static void Odd(Array array) { }

    static ReadOnlySpan<char> Spans(Span<long> stack, ReadOnlySpan<char> text, Span<string> heap, Span<Point> empty) => text.Slice(1);

    static void Unreadable(Span<int> unmapped, ref int nowhere) { }

    static void Clear(List<int> numbers) => numbers.Clear();

    static int Outer(int code)
    {
        try
        {
            return Refuse(code, out _);
        }
        catch (RefusedException)
        {
            return -1;
        }
    }

    // Another exception comes and goes while its own is in flight.
    static int Refuse(int code, out int never)
    {
        try
        {
            return Raise(code, out never);
        }
        finally
        {
            try
            {
                _ = int.Parse("none");
            }
            catch (FormatException)
            {
                GC.Collect();
            }
        }
    }

    static int Raise(int code, out int never) => throw new RefusedException(code);

    static Task<int> LaterAsync(int number) => Waits.LaterAsync(number);

    static Task<int> NowAsync(int number) => Waits.NowAsync(number);

    static IEnumerable<int> Counting(int last)
    {
        for (int number = 0; number < last; number++) yield return number;
    }

    // Each is used twice, or the compiler would do without it.
    static int Locals(int count)
    {
        long total = 0;
        string text = "n";
        var corner = new Point(count, 1);
        for (int i = 0; i < count; i++) total += i;
        for (int i = count; i > 1; i--) text += i;
        corner.Y += text.Length;
        return (int)total + corner.X;
    }
}

static class Waits
{
    public static async Task<int> LaterAsync(int number)
    {
        await Task.Delay(200);
        return number;
    }

    public static async Task<int> NowAsync(int number) => await Task.FromResult(number + 1);
}
