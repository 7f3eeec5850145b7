// A shop's nightly job: import the day's orders, find customers who registered twice, and archive the lot.
using Demo;

string[] lines = SampleData.OrderLines(count: 200_000, customers: 2_000);
List<Order> orders = OrderImport.Parse(lines);
int duplicates = Customers.CountLikelyDuplicates(orders);
long archived = Archive.CompressedSize(orders);
Console.WriteLine($"{orders.Count:N0} orders, {duplicates:N0} likely duplicates, {archived / 1024:N0} KB archived");
