// An F# program that also drives Jint and Newtonsoft.Json. Its output is the same in every run.
module Libraries.Program

open Newtonsoft.Json
open Newtonsoft.Json.Linq

type Shape =
    | Circle of radius: float
    | Group of Shape list

type Order = { Id: int; Lines: Map<string, decimal>; Shape: Shape }

// So deep that it needs its tail calls.
let rec countDown (left: int) (finish: int -> int) : int =
    if left = 0 then finish 0 else countDown (left - 1) (fun sum -> finish (sum + 1))

let rec area shape =
    match shape with
    | Circle radius -> 3.0 * radius * radius
    | Group shapes -> List.sumBy area shapes

let script =
    """
    class Queue { #items = []; add(x) { this.#items.push(x); return this; } *[Symbol.iterator]() { yield* this.#items; } }
    const fib = n => n < 2 ? n : fib(n - 1) + fib(n - 2);
    let caught; try { null.x; } catch (error) { caught = error.name; }
    JSON.stringify({ fib: fib(15), caught, words: "a1b22c333".split(/\d+/), queue: [...new Queue().add(2n ** 70n + "").add([3, 1, 2].sort())] })
    """

[<EntryPoint>]
let main _ =
    printfn "%d" (countDown 1_000_000 id)
    let order = { Id = 7; Lines = Map [ "tea", 2.5m; "jam", 4m ]; Shape = Group [ Circle 1.0; Group [ Circle 2.0 ] ] }
    printfn "%A %.1f" order (area order.Shape)
    printfn "%A" (seq { for n in 1..20 do if n % 3 = 0 then yield n * n } |> Seq.pairwise |> Seq.toList)
    printfn "%A" ([ for n in 1..4 -> async { return n * n } ] |> Async.Parallel |> Async.RunSynchronously)

    let json = JsonConvert.SerializeObject order
    printfn "%s %b" json (JsonConvert.DeserializeObject<Order> json = order)
    printfn "%O" (JObject.Parse(json).SelectToken "$.Lines.jam")
    try
        JObject.Parse "{ broken" |> ignore
    with :? JsonReaderException as failure ->
        printfn "%s" failure.Message

    use engine = new Jint.Engine()
    printfn "%O" (engine.Evaluate script)
    0
