using System;
using System.Globalization;
using System.IO;
using System.Reflection;
using System.Text;
using Quipwright;

/// <summary>With no arguments, runs each of the <see cref="Checks"/>. With some, it is as bindings/replay/replay.rs.</summary>
internal static class Program
{
    private static int Main(string[] arguments)
    {
        // Anything that used the player's culture would go wrong in this one.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NumberGroupSeparator) = (",", ".");
        (culture.NumberFormat.NegativeSign, culture.NumberFormat.PositiveSign) = ("−", "plus");
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = culture;
        return arguments.Length > 0 ? Replay(arguments) : RunChecks();
    }

    private static int Replay(string[] arguments)
    {
        using var rulebook = Rulebook.Load(arguments[0]);
        using var world = new World(rulebook, 2012);
        using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
        using var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false));
        if (arguments.Length > 2) world.Load(File.ReadAllText(arguments[2]));
        while (input.ReadLine() is string request) output.Write(world.Dispatch(request) + "\n");
        File.WriteAllText(arguments[1], world.Save());
        return 0;
    }

    /// <summary>A test framework would be the only thing here that needs a download.</summary>
    private static int RunChecks()
    {
        var (checks, failed) = (typeof(Checks).GetMethods(BindingFlags.Public | BindingFlags.Static), 0);
        foreach (var check in checks)
        {
            try
            {
                check.Invoke(null, null);
            }
            catch (TargetInvocationException error)
            {
                failed++;
                Console.WriteLine($"{check.Name}: {error.InnerException}");
            }
        }
        Console.WriteLine($"{checks.Length - failed} passed, {failed} failed");
        return failed == 0 && checks.Length > 0 ? 0 : 1;
    }
}
