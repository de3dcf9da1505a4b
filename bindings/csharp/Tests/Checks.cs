using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Quipwright;

/// <summary>These run beside the folder <c>bakery</c>.</summary>
internal static class Checks
{
    private static readonly Query Greeting = new Query("talk", who: "zoe", from: "ivan");

    public static void ALineAChoiceAndItsFollowUp()
    {
        using var world = Bakery();
        var (peeked, line) = (world.Peek(Greeting), world.Respond(Greeting));
        Equal((peeked.Text, "counter", "zoe", "Zoë", "trade"), (line.Text, line.Rule, line.Who, line.Speaker, line.Tags.Single()));
        Equal(("point", (Value)"shelf", (Value)1.5), (line.Actions.Single().Name, line.Actions[0].Arguments["at"], line.Actions[0].Arguments["HEIGHT"]));
        Equal(true, line.Text!.Contains("Иван") && line.Duration > 1 && line.Line != null && line.Audio != null && !line.IsSilence);
        Equal((true, "busy"), (world.Respond(Greeting).IsSilence, world.Respond(Greeting).Reason));

        var offer = (Happening.Offer)world.Tick(4)[1];
        Equal(("zoe", "buy", "Just looking."), (offer.Who, offer.Choices[0].Id, world.Choices("zoe")[1].Text));
        Equal("One \"large\", please.", world.Choose("zoe", "buy").Text);
        var thanks = world.Tick(9).OfType<Happening.Line>().Single().Answer;
        Equal(("Mind the step.", true, (Value)34), (thanks.Text, thanks.Time >= 4, world.Get("zoe", "money")));
        world.Respond(Greeting);
        Equal("Just looking.", world.Tick(20, mostSteps: 100).OfType<Happening.TimedOut>().Single().Chosen?.Text);
    }

    public static void AFunctionWorksOutAFactAndWhatGoesWrongInItIsAFault()
    {
        using var world = new World(Rulebook.FromYaml(@"
            facts: {nearest: {type: text, args: [range, awake], set_by: function}}
            rules: [{on: look, when: 'has nearest(2.5, true)', say: 'I see {nearest(2.5, true)}.', duration: 0s}, {on: look, say: Nothing., duration: 0s}]"), 1);
        var fault = "";
        world.Faulted += message => fault = message;
        string? Look(Func<Value[], Value> nearest)
        {
            world.Tick(1);
            world.SetFunction("nearest", nearest);
            GC.Collect();
            GC.WaitForPendingFinalizers();
            return world.Respond(new Query("look", who: "Zoë")).Text;
        }
        Equal("I see Zoë 2.5 true.", Look(args => $"{args[0]} {args[1]} {args[2]}"));
        Equal(("Nothing.", ""), (Look(_ => Value.Unset), fault));
        Equal(("Nothing.", true), (Look(_ => throw new InvalidOperationException("no eyes")), fault.Contains("InvalidOperationException: no eyes")));
        Equal(("Nothing.", true), (Look(_ => world.Respond(Greeting).Text), fault.Contains("cannot call the world")));
        Equal(("Nothing.", true), (Look(_ => world.Get("ann", "gold")), fault.Contains("cannot call the world")));
    }

    public static void ALineWithWordingsHasATake()
    {
        using var world = new World(Rulebook.FromYaml("rules: [{say: '{who, select, ann {Mine} other {Yours}}. {#whose}'}]"), 1);
        var line = world.Respond(new Query("ask", who: "ann"));
        Equal(("whose", "whose+ann", "whose+ann"), (line.Audio, line.Take, world.UnderWay().Lines.Single().Take));
    }

    public static void AConversationCanBeSteppedThroughAndDrawnAgain()
    {
        using var world = new World(Rulebook.FromYaml(@"
            characters: {ann: {name: Ann}}
            rules:
              - steps: [{id: one, text: '🥖 [wave amp=5]Hot[/wave]!'}, Two., Three.]
                timeout: 4s
                choices: [{id: more, text: More., tags: rude}, {text: Less., when: shy, show: always}]"), 1);
        var line = world.Respond(new Query("talk", who: "ann"));
        var wave = line.Spans.Single();
        Equal(("wave", "Hot", "5"), (wave.Name, line.PlainText!.Substring(wave.Start, wave.Length), wave.Attributes["amp"].Text));
        world.Finished("ann", "another");
        Equal("one", world.UnderWay().Lines.Single().Line);
        var ended = (Happening.LineEnded)world.Advance("ann")[0];
        Equal(("one", "finished", line.Conversation), (ended.LineId, ended.Reason, ended.Conversation));
        Equal(4, ((Happening.Offer)world.Skip()[^1]).Timeout);
        var choices = world.UnderWay().Offers.Single().Choices;
        Equal(("rude", true, false, false), (choices[0].Tags.Single(), choices[0].IsAvailable, choices[1].IsAvailable, choices[0].WasTaken));
        world.Set("ann", "shy", true);
        Equal(true, ((Happening.OfferChanged)world.Tick(0).Single()).Choices[1].IsAvailable);
        world.Choose("ann", "more");
        var last = world.Tick(0);
        Equal(("chosen", true), (((Happening.OfferClosed)last[0]).Reason, last[1] is Happening.ConversationEnded));
        Equal(("Ann", "en"), (world.Characters().Single().Name, world.Locales().Single()));
    }

    public static void AFeelingItsReasonAPlanAndASaveThatKeepsThem()
    {
        using var world = Bakery();
        world.Respond(new Query("knead", who: "zoe"));
        world.Raise(new GameEvent("steal", from: "ivan", to: "zoe") { Witnesses = Array.Empty<string>(), Facts = { ["worth"] = 4.5 } });
        var trace = world.ExplainMind("zoe", "anger")[^1];
        Equal(("steal", "ivan", "felt", "anger(ivan)", "robbed", 0.0), (trace.Event, trace.From, trace.What, trace.Subject, trace.Rules[0], trace.Time));
        Equal(true, trace.Value.Number > 2);
        var (explanation, verdict) = (world.Explain(Greeting), world.WhyNot(Greeting, "counter"));
        Equal(("cold", "counter", "beaten", true), (explanation.Best[0].Rule, explanation.RunnersUp[0].Rule, verdict.Outcome, verdict.Because.Contains("cold")));
        Equal("zoe", world.Respond(Greeting).CutOff.Single());
        var plan = world.Plan("zoe", "stock_up");
        Equal((3, "bake", true, 0), (plan.Steps.Count, plan.Steps[2], plan.Cost > 0, plan.OutOfReach.Count));

        using var later = Bakery();
        Equal(0, later.Load(world.Save()).Count);
        Equal(world.Get("zoe", "anger(ivan)"), later.Facts("zoe")["anger(ivan)"]);
        Equal(true, later.Reload(Rulebook.FromYaml("characters: {ivan: {}}")).Any(dropped => dropped.Contains("zoe")));
    }

    public static void EachCallOfTheDirectorReachesTheEngine()
    {
        using var world = new World(Rulebook.FromYaml(@"
            rules:
              - {id: hail, on: hail, who: guard, say: Halt!, tags: loud, then: {ask: anyone, on: hear}}
              - {on: hear, say: Sorry.}
            actions: {rest: {remember: rested = true}}
            goals: {nap: {achieve: rested}, idle: {choose: influence, perform: nap}}
            influences: [{on: nap, who: guard, weight: 2.5}]"), ulong.MaxValue);
        var (hail, notes) = (new Query("hail", who: "gus"), new List<string>());
        void Changes(string reason, Action change, Action undo)
        {
            change();
            Equal(reason, world.Peek(hail).Reason);
            undo();
            Equal(null, world.Peek(hail).Reason);
        }
        world.Spawn("gus", "guard");
        world.Spawn("ann");
        Changes("muted", () => world.SetMuted("gus", true), () => world.SetMuted("gus", false));
        Changes("absent", () => world.SetPresent("gus", false), () => world.SetPresent("gus", true));
        Changes("no_match", () => world.SetTagEnabled("loud", false), () => world.SetTagEnabled("loud", true));
        Changes("busy", () => world.Force("hail", hail), () => world.Stop("gus"));
        Changes("absent", () => world.Remove("gus"), () => world.Spawn("gus", "guard"));
        Equal(("gus", "nap", 2.5), world.Intents().Select(intent => (intent.Who, intent.Wish, intent.Weight)).Single());

        world.Noted += notes.Add;
        world.SetWaitsForFinished(true);
        world.SetEarshot("gus", Array.Empty<string>());
        world.Respond(hail);
        world.Tick(9);
        Equal("busy", world.Peek(hail).Reason);
        world.Finished("gus");
        Equal((false, 1), (world.Tick(1).Any(happening => happening.Who == "ann"), notes.Count));
        world.Set("ann", "wants.nap", true);
        Equal(true, ((Happening.Line)world.Tick(1).Single(happening => happening.Who == "ann")).Answer.AwaitsReport);
        Equal("rest", world.UnderWay().Steps.Single().Action.Name);
        world.Report("ann", "rest");
        Equal(true, world.Get("ann", "rested").Flag);
        Throws<QuipException>("not a locale", () => world.SetLocale("not a locale"));
    }

    public static void AnyValueComesBackAsItWentInByNameAndByHandle()
    {
        using var rulebook = Rulebook.FromYaml("");
        using var world = new World(rulebook, 1);
        var (ann, held, sign) = (rulebook.Name("ann"), rulebook.Fact("held"), rulebook.Fact("world.sign"));
        var random = new Random(7);
        var numbers = Enumerable.Range(0, 2000).Select(_ => (Value)((random.NextDouble() - 0.5) * Math.Pow(10, random.Next(-20, 20))));
        var edges = new Value[] { true, false, -1234.5, 1e21, 1e-7, double.MaxValue, 3, 1L << 40, "🥖 \"\\/\n\t\u0001 İı{[", "", Value.Unset };
        foreach (var value in edges.Concat(numbers))
        {
            world.Set("ann", "held", value);
            world.Set(null, sign, value);
            Equal((value, value), (world.Get(ann, held), world.Get(null, "sign")));
        }
    }

    public static void AFloatIsTheShortDecimalThatItStandsFor()
    {
        using var world = Bakery();
        Equal("peckish", world.Peek(new Query("sniff", who: "ivan") { Facts = { ["hunger"] = 0.3f } }).Rule);
        Equal(("-0.3", (double)1.2345678e-5f), (((Value)(-0.3f)).ToString(), ((Value)1.2345678e-5f).Number));
    }

    public static void AFrameWithNothingToSayMakesNoGarbageAndALineLittle()
    {
        using var rulebook = Rulebook.FromYaml("rules: [{id: hail, on: hail, when: near > 1, say: {id: halt, text: Halt!, duration: 1s}}]");
        using var world = new World(rulebook, 1);
        var (zoe, money, hail) = (rulebook.Name("zoe"), rulebook.Fact("money"), new Query("hail", who: "zoe", to: "ivan") { Facts = { ["near"] = 0 } });
        world.Faulted += fault => throw new InvalidOperationException(fault);
        Equal(0, GarbageOf(() => world.Set(zoe, money, 499.5f)));
        Equal(0, GarbageOf(() => world.Set("zoe", "sign", "Открыто")));
        Equal(0, GarbageOf(() => world.Set(null, "world.alarm", true)));
        Equal(0, GarbageOf(() => world.Tick(1.0 / 60)));
        Equal(0, GarbageOf(() => Equal(true, world.Respond(hail).IsSilence)));
        Equal(((Value)499.5, (Value)"Открыто", (Value)true), (world.Get(zoe, money), world.Get("zoe", "sign"), world.Get(null, "alarm")));
        hail.Facts["near"] = 2;
        var line = GarbageOf(() => Equal(("Halt!", 2), (world.Respond(hail).Text, world.Tick(2).Count)));
        Console.WriteLine($"a line and its ending make {line} bytes of garbage");
        Equal(true, line < 1000);
    }

    public static void AQueryHasATargetAndATickSaysHowFarBehindItIs()
    {
        using var world = new World(Rulebook.FromYaml("rules: [{on: hail, when: to == ivan, steps: [One., Two., Three.]}]"), 1);
        var hail = new Query("hail", who: "zoe", to: "ivan");
        Equal((true, "One.", "One."), (world.Respond(new Query("hail")).IsSilence, world.Peek(hail).Text, world.Respond(hail).Text));
        world.Tick(60, mostSteps: 1);
        Equal(true, world.Behind > 50);
        world.Tick(60);
        Equal(0, world.Behind);
    }

    public static void AHandlerThatThrowsLosesNoLine()
    {
        using var world = new World(Rulebook.FromYaml("rules: [{on: tale, steps: [One., Two.], then: {on: unanswered}}]"), 1);
        world.Noted += note => throw new FormatException("from the handler");
        world.Respond(new Query("tale", who: "zoe"));
        Equal("Two.", world.Tick(60).OfType<Happening.Line>().Single().Answer.Text);
        var before = world.Save();
        Throws<FormatException>("from the handler", () => world.Tick(1));
        Equal((before, 0), (world.Save(), world.Tick(1).Count));
    }

    public static void BadInputThrowsAndChangesNothingAndAFaultIsHeard()
    {
        using var world = Bakery();
        var (before, faults) = (world.Save(), new List<string>());
        Throws<ArgumentOutOfRangeException>("finite", () => world.Set("zoe", "money", float.NaN));
        Throws<ArgumentOutOfRangeException>("finite", () => world.Tick(double.PositiveInfinity));
        Throws<ArgumentException>("surrogate", () => world.Set("zoe", "sign", "\ud83e"));
        Throws<ArgumentException>("NUL", () => world.Load(before + "\0"));
        Throws<ArgumentNullException>("save", () => world.Load(null!));
        Throws<QuipException>("hunger", () => world.Set("zoe", new Dictionary<string, Value> { ["money"] = 1, ["hunger"] = "very" }));
        Throws<QuipException>("below zero", () => world.Tick(-0.5));
        Throws<QuipException>("save", () => world.Load(before.Substring(1)));
        Equal((true, before), (world.Dispatch("nonsense").StartsWith("{\"error\"", StringComparison.Ordinal), world.Save()));
        world.Faulted += faults.Add;
        Equal((true, true), (world.Respond(new Query("mumble", who: "ivan")).IsSilence, faults.Single().Contains("mumbles")));
    }

    public static void RulesLoadInLayersFromMemoryWithTheirErrorsAndWarnings()
    {
        var loader = new Loader().AddPath("bakery").AddFile("a.yaml", "rules: [{id: hi, on: hi, say: Hi}]").AddFile("empty.yaml", Array.Empty<byte>());
        loader.EndLayer().AddFile("a.yaml", "rules: [{id: hi, replace: true, on: hi, say: '{= word()}'}]").AddFile("b.rhai", "fn word() { \"Hé\" }");
        Equal("Hé", new World(loader.Load(), 1).Respond(new Query("hi")).Text);
        Equal((false, 2), Rulebook.FromYaml("rules:\n- say: We are #1").Warnings.Select(warning => (warning.IsError, warning.Line)).Single());
        var error = Throws<QuipException>("sya", () => Rulebook.FromYaml("rules:\n- sya: Hi"));
        var found = error.Diagnostics.Single();
        Equal((true, "unknown-key", "rules.yaml", 2, 3, error.Message), (found.IsError, found.Code, found.File, found.Line, found.Column, found.ToString()));
        Throws<QuipException>("нет.yaml", () => Rulebook.Load("нет.yaml"));
    }

    public static void AWorldOutlivesItsRulebookAndWhatIsDisposedSaysSo()
    {
        var rulebook = Rulebook.FromYaml("rules: [{say: Hi.}]");
        var (world, fact) = (new World(rulebook, 1), rulebook.Fact("x"));
        rulebook.Dispose();
        fact.Dispose();
        for (var forgotten = 0; forgotten < 20; forgotten++) Bakery();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Equal("Hi.", world.Respond(new Query()).Text);
        Throws<ObjectDisposedException>("", () => world.Reload(rulebook));
        Throws<ObjectDisposedException>("", () => world.Get(null, fact));
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>("", () => world.Tick(1));
    }

    public static void ThreadsTakeTurnsAtOneWorld()
    {
        using var world = new World(Rulebook.FromYaml("rules: [{remember: world.count += 1}]"), 1);
        Parallel.For(0, 2000, number => Equal($"c{number}", world.Respond(new Query(who: $"c{number}")).Who));
        Equal(2000, world.Get(null, "count").Number);
    }

    /// <summary>The bytes that a call allocates, once it has warmed up.</summary>
    private static double GarbageOf(Action call)
    {
        call();
        var before = GC.GetAllocatedBytesForCurrentThread();
        for (var frame = 0; frame < 1000; frame++) call();
        return (GC.GetAllocatedBytesForCurrentThread() - before) / 1000.0;
    }

    private static World Bakery()
    {
        using var rulebook = Rulebook.Load("bakery");
        return new World(rulebook, 2012);
    }

    private static void Equal<T>(T expected, T found, [CallerLineNumber] int line = 0)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, found)) throw new InvalidOperationException($"line {line}: {found}, and not {expected}");
    }

    private static T Throws<T>(string words, Action call, [CallerLineNumber] int line = 0) where T : Exception
    {
        try
        {
            call();
        }
        catch (T error) when (error.Message.Contains(words))
        {
            return error;
        }
        throw new InvalidOperationException($"line {line}: nothing was thrown");
    }
}
