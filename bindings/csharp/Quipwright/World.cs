#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Threading;

namespace Quipwright
{
    /// <summary>
    /// One running game. A call that is refused throws a <see cref="QuipException"/>, and changes nothing.
    /// Calls from several threads take turns.
    /// </summary>
    public sealed partial class World
    {
        private ExceptionDispatchInfo? thrownByHandler;

        /// <summary>Something is wrong that a writer should know of, such as a failed script. Log these.</summary>
        public event Action<string>? Faulted;

        /// <summary>Why a follow-up was not answered, which is how most conversations end.</summary>
        public event Action<string>? Noted;

        /// <summary>Sets all of these facts, or none of them.</summary>
        public void Set(string? who, IEnumerable<KeyValuePair<string, Value>> facts) => Send(About("set", who).WithFacts(facts));

        /// <summary>A fact's value, or its default.</summary>
        public Value Get(string? who, string fact) => Send(About("get", who).With("fact", fact))["value"].Value;

        /// <summary>All that is set for a character, and each emotion that it feels.</summary>
        public IReadOnlyDictionary<string, Value> Facts(string who) => Send(About("facts", who))["facts"].Values;

        /// <summary>What <see cref="Respond"/> would give. Nothing is used up.</summary>
        public Answer Peek(Query query) => new Answer(Send(new Request("peek").With(query)));

        /// <summary>Plays a rule or a line by its id, whatever its conditions.</summary>
        public Answer Force(string id, Query query) => new Answer(Send(new Request("force").With("id", id).With(query)));

        /// <summary>Tells minds what has happened. What they do about it comes from <see cref="Tick"/>.</summary>
        public void Raise(GameEvent happened) =>
            Send(new Request("event").With("on", happened.On).With("from", happened.From).WithFacts(happened.Facts)
                .WithNames("to", happened.To).WithNames("witnesses", happened.Witnesses));

        /// <summary>Has each line last until <see cref="Finished"/>, as for a game with audio.</summary>
        public void SetWaitsForFinished(bool waits) => Send(new Request("wait_for_finished").With("value", waits));

        /// <summary>Has the talk wait at each line or step that has this action, until <see cref="Finished"/>.</summary>
        public void SetWaitsForAction(string action, bool waits) =>
            Send(new Request("wait_for_finished").With("action", action ?? throw new ArgumentNullException(nameof(action))).With("value", waits));

        /// <summary>Says that a character's line has ended. With the id of a <paramref name="line"/>, any other is left playing.</summary>
        public void Finished(string? who, string? line = null) => Send(About("finished", who).With("line", line));

        /// <summary>Moves a conversation on by one line, with no time passing. With no character, it is the one that began last.</summary>
        public IReadOnlyList<Happening> Advance(string? who = null) => Send(About("advance", who))["happenings"].List(Happening.Read);

        /// <summary>As <see cref="Advance"/>, all the way to the next choices or the end.</summary>
        public IReadOnlyList<Happening> Skip(string? who = null) => Send(About("skip", who))["happenings"].List(Happening.Read);

        /// <summary>What is in progress, to draw again after a load or a change of language.</summary>
        public UnderWay UnderWay() => new UnderWay(Send(new Request("under_way")));

        /// <summary>The cast.</summary>
        public IReadOnlyList<CastMember> Characters() => Send(new Request("characters"))["characters"].List(member => new CastMember(member));

        /// <summary>The languages that the rules have words in.</summary>
        public IReadOnlyList<string> Locales() => Send(new Request("locales"))["locales"].Texts;

        /// <summary>Ends a character's conversation.</summary>
        public void Stop(string? who) => Send(About("stop", who));

        /// <summary>The options that a character is offering now.</summary>
        public IReadOnlyList<Choice> Choices(string? who) => Send(About("choices", who))["choices"].List(choice => new Choice(choice));

        /// <summary>Takes one of the options that <paramref name="who"/> offers, and gives the player's own line.</summary>
        public Answer Choose(string? who, string id) => new Answer(Send(About("choose", who).With("id", id)));

        /// <summary>Ends a step that awaits a report, as <c>done</c>, as <c>failed</c> or with one of its outcomes.</summary>
        public void Report(string who, string action, string outcome = "done") => Send(About("report", who).With("action", action).With("outcome", outcome));

        /// <summary>What a character would do about a goal. Nothing changes.</summary>
        public Plan Plan(string who, string goal) => new Plan(Send(About("plan", who).With("goal", goal)));

        /// <summary>What a character wishes for, or what everyone does.</summary>
        public IReadOnlyList<Intent> Intents(string? who = null) => Send(About("intents", who))["intents"].List(intent => new Intent(intent));

        /// <summary>Adds a character, for whom rules with <c>who: KIND</c> speak.</summary>
        public void Spawn(string who, string? kind = null) => Send(About("spawn", who).With("kind", kind));

        /// <summary>Takes a character out, with all that is remembered on it.</summary>
        public void Remove(string who) => Send(About("remove", who));

        /// <summary>A character that is not present keeps its facts, but answers nothing.</summary>
        public void SetPresent(string who, bool isPresent) => Send(About("present", who).With("value", isPresent));

        /// <summary>A muted character acts and remembers, but speaks only when forced.</summary>
        public void SetMuted(string who, bool isMuted) => Send(About("mute", who).With("value", isMuted));

        /// <summary>Says who can hear a character. Null is everyone.</summary>
        public void SetEarshot(string who, IEnumerable<string>? listeners) => Send(About("earshot", who).WithNames("listeners", listeners));

        /// <summary>Turns the rules and lines with a tag off, or on again.</summary>
        public void SetTagEnabled(string tag, bool isEnabled) => Send(new Request("tag").With("tag", tag).With("value", isEnabled));

        /// <summary>Has lines spoken in another language, such as <c>pt-BR</c>.</summary>
        public void SetLocale(string locale) => Send(new Request("locale").With("locale", locale));

        /// <summary>The rules that compete for a query, and how each fares.</summary>
        public Explanation Explain(Query query) => new Explanation(Send(new Request("explain").With(query)));

        /// <summary>Why one rule does not answer a query.</summary>
        public Verdict WhyNot(Query query, string rule) =>
            new Verdict(Send(new Request("explain").With("rule", rule ?? throw new ArgumentNullException(nameof(rule))).With(query)));

        /// <summary>What has gone on in a mind, or just what bears on one fact.</summary>
        public IReadOnlyList<Trace> ExplainMind(string who, string? fact = null) =>
            Send(About("explain_mind", who).With("fact", fact))["traces"].List(trace => new Trace(trace));

        private static Request About(string op, string? who) => new Request(op).With("who", who);

        private Json Send(Request request)
        {
            ThrowWhatHandlersThrew();
            var reply = Json.Parse(Dispatch(request.ToString()));
            Announce(reply);
            return reply["error"].IsNull ? reply : throw new QuipException(reply["error"]["message"].TextOrEmpty);
        }

        private void Announce(Json reply)
        {
            if (reply.IsNull) return;
            Announce(reply["faults"].Texts, Faulted);
            Announce(reply["notes"].Texts, Noted);
        }

        // The world has already changed, so to throw now would lose the call's lines. The next call throws instead.
        private void Announce(IReadOnlyList<string> messages, Action<string>? handler)
        {
            foreach (var message in messages)
            {
                try
                {
                    handler?.Invoke(message);
                }
                catch (Exception error)
                {
                    thrownByHandler ??= ExceptionDispatchInfo.Capture(error);
                }
            }
        }

        private void ThrowWhatHandlersThrew() => Interlocked.Exchange(ref thrownByHandler, null)?.Throw();
    }
}
