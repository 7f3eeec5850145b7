// An allocation storm: each += copies the whole page so far. A StringBuilder would not.
namespace SlowService;

static class Catalog
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static string RenderPage()
    {
        string page = "";
        for (int item = 0; item < 1000; item++)
        {
            page += $"<li>Item {item}, in stock</li>";
        }
        return page;
    }
}
