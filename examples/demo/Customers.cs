// Finds names that differ only by a slip. Comparing every pair is the mistake that a profile shows.
namespace Demo;

static class Customers
{
    public static int CountLikelyDuplicates(List<Order> orders)
    {
        string[] names = [.. orders.Select(order => order.Customer).Distinct()];
        int count = 0;
        for (int i = 0; i < names.Length; i++)
        {
            for (int j = 0; j < i; j++)
            {
                count += EditDistance(names[i], names[j]) <= 2 ? 1 : 0;
            }
        }
        return count;
    }

    static int EditDistance(string left, string right)
    {
        int[] row = [.. Enumerable.Range(0, right.Length + 1)];
        for (int i = 0; i < left.Length; i++)
        {
            int diagonal = row[0]++;
            for (int j = 0; j < right.Length; j++)
            {
                int replace = diagonal + (left[i] == right[j] ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.Min(replace, Math.Min(row[j], diagonal) + 1);
            }
        }
        return row[^1];
    }
}
