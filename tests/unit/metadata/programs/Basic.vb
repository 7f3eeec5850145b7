' The constructs that the Visual Basic compiler renames. It is read, never run.
Namespace Shop
    Public Class Till
        Public Async Function Save_All(count As Integer) As System.Threading.Tasks.Task
            Await System.Threading.Tasks.Task.Yield()
        End Function

        Public Async Function Save_All(path As String) As System.Threading.Tasks.Task
            Await System.Threading.Tasks.Task.Yield()
        End Function

        Public Iterator Function Coins() As System.Collections.Generic.IEnumerable(Of Integer)
            Yield 1
        End Function

        Public Function Adder(amount As Integer) As System.Func(Of Integer, Integer)
            Return Function(total) total + amount
        End Function
    End Class
End Namespace
