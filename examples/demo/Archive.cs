// Stores orders as gzipped JSON.
using System.IO.Compression;
using System.Text.Json;

namespace Demo;

static class Archive
{
    public static long CompressedSize(List<Order> orders)
    {
        using var stored = new MemoryStream();
        using (var gzip = new GZipStream(stored, CompressionLevel.Optimal, leaveOpen: true))
        {
            JsonSerializer.Serialize(gzip, orders);
        }
        return stored.Length;
    }
}
