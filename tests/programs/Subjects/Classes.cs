// Says what reflection and pointers know about some types and static fields.
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Subjects;

static class Classes
{
    const BindingFlags Own = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic;

    record struct Cell(byte Kind, long Value, short Rank);

    record Row(byte A, long B, string C, short D, int E, object F, double G, char H, bool I, float J);

    sealed record LongerRow(Cell K) : Row(0, 0, "", 0, 0, "", 0, 'a', false, 0);

    sealed class Many<T1, T2, T3, T4, T5, T6, T7, T8, T9>;

    sealed class Fields
    {
        public const long Literal = 1;
        public static long Shared;
        [ThreadStatic]
        public static long PerThread;
        public long Instance = 2;

        public static ReadOnlySpan<byte> InImage => [0x91, 2, 3, 4, 5, 6, 7, 8];
    }

    static void Run()
    {
        Describe("struct", typeof(Cell));
        Describe("class", typeof(Row));
        Describe("derived", typeof(LongerRow));
        Describe("generic", typeof(Many<int, string, Cell, Row, byte[], long, object, char, List<int>>));
        Describe("vector", typeof(int[]));
        Describe("grid", typeof(Row[,,]));
        Describe("pointer", typeof(int*));

        Fields.Shared = Random.Shared.NextInt64();
        Fields.PerThread = Random.Shared.NextInt64();
        foreach (FieldInfo field in typeof(Fields).GetFields())
        {
            Describe(field.Name, field, field.GetValue(new Fields()));
        }
        long inImage = BitConverter.ToInt64(Fields.InImage);
        FieldInfo[] data = typeof(Classes).Assembly.GetType("<PrivateImplementationDetails>")!.GetFields(Own | BindingFlags.Static);
        Describe("InImage", data.Single(field => field.FieldType == typeof(long) && inImage.Equals(field.GetValue(null))), inImage);

        try
        {
            throw new InvalidOperationException("the profiler answers now");
        }
        catch (InvalidOperationException)
        {
        }
    }

    static void Describe(string name, FieldInfo field, object? value)
    {
        Truth.Note("field", new { name, token = field.MetadataToken, value });
        Truth.Checkpoint("field", Truth.IdOf(field.DeclaringType), field.MetadataToken);
    }

    static void Describe(string name, Type type)
    {
        Truth.Note("class", new
        {
            name,
            id = Truth.IdOf(type),
            info = new object[] { Truth.IdOf(type.Module), type.MetadataToken, Truth.IdOf(type.BaseType), type.GenericTypeArguments.Select(Truth.IdOf) },
            element = Truth.IdOf(type.GetElementType()),
            size = type.HasElementType ? 0 : type.IsValueType ? Marshal.SizeOf(type) : AllocatedFor(type),
            fields = type.GetFields(Own | BindingFlags.Instance).Select(field => new[] { field.MetadataToken, OffsetOf(field) }),
        });
        Truth.Checkpoint("class", Truth.IdOf(type));
    }

    static long AllocatedFor(Type type)
    {
        RuntimeHelpers.GetUninitializedObject(type);
        long before = GC.GetAllocatedBytesForCurrentThread();
        RuntimeHelpers.GetUninitializedObject(type);
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    static long OffsetOf(FieldInfo field)
    {
        Type owner = field.DeclaringType!;
        if (owner.IsValueType)
        {
            return Marshal.OffsetOf(owner, field.Name);
        }
        var distance = new DynamicMethod("Distance", typeof(nint), [owner], typeof(Classes), skipVisibility: true);
        ILGenerator il = distance.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Ldflda, field);
        il.Emit(OpCodes.Ldarga_S, (byte)0);
        il.Emit(OpCodes.Ldind_I);
        il.Emit(OpCodes.Sub);
        il.Emit(OpCodes.Conv_I);
        il.Emit(OpCodes.Ret);
        return (nint)distance.Invoke(null, [RuntimeHelpers.GetUninitializedObject(owner)])!;
    }
}
