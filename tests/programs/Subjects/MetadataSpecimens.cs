// A bit of everything that C# can put in metadata.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Subjects.Specimens;

[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
public sealed class LabelAttribute(string text) : Attribute
{
    public string Text => text;
}

public interface IShape
{
    int Area();
}

public interface ISource<out T>
{
    T Take();
}

[Label("größe"), Label("second"), System.ComponentModel.Description("other")]
public class Shelf<TItem, TKey> : ISource<TItem>, IShape
    where TItem : class, IComparable<TItem>, new()
    where TKey : struct
{
    public event EventHandler? Changed;

    [Label("indexer")]
    public TItem this[TKey key] => new();

    public int Count { get; set; }

    TItem ISource<TItem>.Take() => new();

    int IShape.Area() => Count;

    public void Änderung<TOther>(TOther other) where TOther : TItem => Changed?.Invoke(other, EventArgs.Empty);

    public class Slot<TInner>
    {
        public class Deepest;
    }
}

[StructLayout(LayoutKind.Explicit, Pack = 2, Size = 24)]
public struct Overlay
{
    public static int Instances;
    [FieldOffset(0)] public long Whole;
    [FieldOffset(4), MarshalAs(UnmanagedType.U1)] public bool Flag;
}

public static unsafe class Assorted
{
    public const bool Yes = true;
    public const char Letter = 'é';
    public const sbyte Tiny = -1;
    public const byte Octet = 255;
    public const short Small = -2;
    public const ushort Port = 65535;
    public const int Number = -3;
    public const uint Mask = uint.MaxValue;
    public const long Least = long.MinValue;
    public const ulong Most = ulong.MaxValue;
    public const float Third = 1f / 3;
    public const double Nothing = double.NaN;
    public const string Text = "grüß\0😀";
    public const string Empty = "";
    public const object? Null = null;

    public static ReadOnlySpan<byte> Mapped => [0x78, 0x56, 0x34, 0x12, 0x9a];

    public static int Seven() => 7;

    public static string[] Literals() => ["", "zero\0inside", Text];

    public static void Defaults(int count = 5, string text = "ü", object? none = null, DayOfWeek day = DayOfWeek.Friday) { }

    public static void Defaults([Out] int[,] grid) { }

    public static void Native(delegate* unmanaged[Cdecl, SuppressGCTransition]<void> target) => target();

    [DllImport("libc", EntryPoint = "getenv", SetLastError = true, CharSet = CharSet.Ansi)]
    [return: MarshalAs(UnmanagedType.SysInt)]
    public static extern nint Variable([MarshalAs(UnmanagedType.LPStr)] string name);

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.Synchronized)]
    public static T First<T>(T[] items) => items[0];

    public static int FirstNumber() => First([1]);
}
