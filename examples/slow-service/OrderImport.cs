// Swallowed exceptions: every empty cell throws one. int.TryParse would not.
namespace SlowService;

static class OrderImport
{
    static readonly string[] cells = [.. Enumerable.Range(0, 200).Select(row => row % 2 == 0 ? "3" : "")];

    public static int TotalQuantity() => cells.Sum(QuantityIn);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int QuantityIn(string cell)
    {
        try
        {
            return int.Parse(cell);
        }
        catch (FormatException)
        {
            return 0;
        }
    }
}
