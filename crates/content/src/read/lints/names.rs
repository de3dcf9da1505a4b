//! Facts, events and characters that nothing declares, and that look like typos.

use quipwright_lang::facts::{Name, NameMap, is_slip, nearest, offer};
use quipwright_lang::{Condition, reserved_because};

use super::LintInput;
use super::near_misses::NearMissIndex;
use crate::map::{Role, Space, Use};
use crate::read::characters::character_shown_as;
use crate::report::Report;

/// What a writer probably meant by a name that nothing declares.
enum Suggestion {
    Name(Name),
    Advice(&'static str),
}

/// The sort of name that a lint is about.
#[derive(Clone, Copy)]
enum Unknown {
    Fact,
    Event,
    Character,
}

/// Warns at each of these uses whose name `suggest` has a suggestion for. Returns those names, and the names suggested.
fn warn_at<'u>(
    input: &LintInput<'_>,
    report: &mut Report,
    unknown: Unknown,
    uses: impl IntoIterator<Item = &'u Use>,
    mut suggest: impl FnMut(&Name) -> Option<Suggestion>,
) -> NameMap<()> {
    let (mut suggestions, mut involved) = (NameMap::default(), NameMap::default());
    for Use { name, role, place, rule } in uses.into_iter().filter(|used| !input.files.is_in_pack(used.place)) {
        let Some(suggestion) = suggestions.entry(name.clone()).or_insert_with(|| suggest(name)) else { continue };
        let (code, message) = match unknown {
            Unknown::Fact => ("unknown-fact", format!("`{name}` is not a declared fact")),
            Unknown::Event => ("unknown-event", format!("nothing raises `{name}`")),
            Unknown::Character => ("unknown-character", format!("no declared character is called `{name}`")),
        };
        report.rule = *rule;
        let finding = report.warning(code, *place, message);
        match &*suggestion {
            Suggestion::Name(meant) => {
                let first = input.tallies.get(&(role.space(), meant)).map(|tally| tally.place);
                finding.hint(offer(meant.as_str())).first_at(first);
                involved.insert(meant.clone(), ());
            }
            Suggestion::Advice(advice) => _ = finding.advise(advice),
        }
        involved.insert(name.clone(), ());
    }
    involved
}

/// The facts that no named condition could stand for: they are compared or set, or a named condition reads them.
fn surely_facts(input: &LintInput<'_>) -> NameMap<()> {
    fn add_compared(condition: &Condition, facts: &mut NameMap<()>) {
        if condition.test().is_some() && !matches!(condition, Condition::IsTrue(fact) if fact.is_plain()) {
            condition.each_fact(&mut |fact| _ = facts.insert(fact.name.clone(), ()));
        }
        for part in condition.parts() {
            add_compared(part, facts);
        }
    }
    let written = input.tallies.iter().filter(|((space, _), tally)| *space == Space::Words && tally.writes > 0);
    let mut facts: NameMap<()> = written.map(|((_, name), _)| ((*name).clone(), ())).collect();
    for named in &input.contents.vocabulary.conditions {
        named.condition.each_fact(&mut |fact| _ = facts.insert(fact.name.clone(), ()));
    }
    let terms = input.contents.rules.iter().flat_map(|rule| rule.when.iter().chain(&rule.prefer));
    let of_lines =
        input.contents.decks.iter().flat_map(|deck| &deck.lines).filter_map(|line| line.options().when.as_deref());
    for condition in terms.map(|term| &*term.condition).chain(of_lines) {
        add_compared(condition, &mut facts);
    }
    facts
}

/// A fact that is both written and read is taken to be meant.
pub(super) fn lint_facts(input: &LintInput<'_>, report: &mut Report, reported: &NameMap<()>) -> NameMap<()> {
    let LintInput { map, tallies, .. } = input;
    let surely_facts = surely_facts(input);
    let vocabulary = &input.contents.vocabulary;
    let declared =
        vocabulary.facts.iter().map(|(name, _)| name).chain(vocabulary.conditions.iter().map(|named| &named.name));
    let declared: NameMap<()> = declared.map(|name| (name.clone(), ())).collect();
    let used = tallies.iter().filter(|((space, name), tally)| {
        *space == Space::Words && tally.reads + tally.writes > 0 && !declared.contains_key(*name)
    });
    let near_misses = NearMissIndex::new(declared.keys().chain(used.map(|((_, name), _)| *name)));
    let is_open = |used: &&Use| {
        matches!(used.role, Role::Read | Role::Written)
            && !declared.contains_key(&used.name)
            && !reported.contains_key(&used.name)
            && !input.files.is_strict(used.place)
    };
    warn_at(input, report, Unknown::Fact, map.uses.iter().filter(is_open), |name| {
        let own = tallies.get(&(Space::Words, name))?;
        if (own.reads > 0 && own.writes > 0) || input.is_engine_fact(name) {
            return None;
        }
        let is_likelier = |other: &Name| {
            if input.contents.vocabulary.condition_id(other).is_some() {
                return !surely_facts.contains_key(name);
            }
            declared.contains_key(other)
                || tallies.get(&(Space::Words, other)).is_some_and(|other| own.is_likely_typo_of(other))
        };
        // The same name with or without `world.` before it.
        let twin = match name.as_str().get("world.".len()..) {
            Some(rest) if name.is_world_fact() => Name::from(rest),
            _ => Name::from(format!("world.{name}").as_str()),
        };
        if is_likelier(&twin) && !input.is_engine_fact(&twin) {
            Some(Suggestion::Name(twin))
        } else if let Some(meant) = near_misses.meant_by(name, is_likelier) {
            Some(Suggestion::Name(meant.clone()))
        } else if name.folded().starts_with("believed.") {
            Some(Suggestion::Advice("there are beliefs only about a fact that has `hidden: true`"))
        } else {
            None
        }
    })
}

/// Until a project lists its events, any could be the game's, and only a near miss is reported.
pub(super) fn lint_events(input: &LintInput<'_>, report: &mut Report) {
    const MOST_HINTS: usize = 200;
    let LintInput { map, tallies, events, .. } = input;
    let mut listed = map.uses.iter().filter(|used| used.role == Role::Declared(Space::Events, "an event"));
    let has_list = listed.any(|used| !input.files.is_in_pack(used.place));
    let named = tallies.keys().filter(|(space, _)| *space == Space::Events).map(|(_, name)| *name);
    let near_misses = NearMissIndex::new(named.filter(|name| !events.contains(name)).chain(events.names()));
    let answered = map.uses.iter().filter(|used| used.role == Role::Answered && !input.files.is_strict(used.place));
    let mut hints = 0..MOST_HINTS;
    warn_at(input, report, Unknown::Event, answered, |name| {
        let own = tallies.get(&(Space::Events, name))?;
        if events.can_be_raised(name, input.contents) {
            return None;
        }
        if has_list {
            return Some(match hints.next().and_then(|_| nearest(name.as_str(), events.names().map(Name::as_str))) {
                Some(meant) => Suggestion::Name(Name::from(meant)),
                None => Suggestion::Advice("if the game raises it, list it under `events`"),
            });
        }
        let is_likelier = |other: &Name| {
            let tally = tallies.get(&(Space::Events, other));
            let is_unanswered = events.contains(other) && tally.is_none_or(|tally| tally.reads == 0);
            (is_unanswered && !input.is_engine_fact(other)) || tally.is_some_and(|other| own.is_likely_typo_of(other))
        };
        near_misses.meant_by(name, is_likelier).cloned().map(Suggestion::Name)
    });
}

/// The game may spawn anyone, so only a near miss is reported, unless `strict` rules name a speaker.
pub(super) fn lint_speakers(input: &LintInput<'_>, report: &mut Report) {
    let LintInput { map, tallies, .. } = input;
    let is_known = |used: &&Use| matches!(used.role, Role::Declared(_, "a character" | "a kind"));
    let known: NameMap<()> = map.uses.iter().filter(is_known).map(|used| (used.name.clone(), ())).collect();
    let near_misses = NearMissIndex::new(known.keys());
    let is_character = |name: &Name| input.contents.vocabulary.character_index(name).is_some();
    let is_open = |used: &&Use| match used.role {
        Role::Speaker => !known.contains_key(&used.name) && reserved_because(&used.name).is_none(),
        role => role == Role::Character && !is_character(&used.name),
    };
    let is_strict = |used: &&Use| used.role == Role::Speaker && input.files.is_strict(used.place);
    let (strict, open): (Vec<_>, Vec<_>) = map.uses.iter().filter(is_open).partition(is_strict);
    // An argument or an owner can be any word, so it has to be one that means nothing else.
    let means_nothing = |used: &&Use| {
        let has_a_meaning =
            |space| tallies.get(&(space, &used.name)).is_some_and(|own| own.is_declared || own.reads + own.writes > 0);
        let is_taken = input.events.contains(&used.name) || reserved_because(&used.name).is_some();
        !is_taken && ![Space::Words, Space::Events].into_iter().any(has_a_meaning)
    };
    let owners =
        map.uses.iter().filter(|used| used.role == Role::Named(Space::Words) && !input.files.is_strict(used.place));

    let suggest = |name: &Name| {
        if known.contains_key(name) {
            let advice = "that is a kind, which a condition cannot read; give those characters a fact, and test that";
            return Some(Suggestion::Advice(advice));
        }
        let meant = character_shown_as(input.contents, name.as_str()).or_else(|| near_misses.meant_by(name, |_| true));
        meant.cloned().map(Suggestion::Name)
    };
    let suggest_for_speaker = |name: &Name| suggest(name).or_else(|| keyword_meant_by(name).map(Suggestion::Name));
    let open = open.into_iter().chain(owners.filter(means_nothing));
    warn_at(input, report, Unknown::Character, open, suggest_for_speaker);
    warn_at(input, report, Unknown::Character, map.arguments.iter().filter(means_nothing), suggest);
    warn_at(input, report, Unknown::Character, strict, |name| {
        suggest_for_speaker(name)
            .or(Some(Suggestion::Advice("declare it under `characters`, or list it under `kinds`")))
    });
}

/// The word for a speaker, such as `everyone`, that `name` is a slip for.
fn keyword_meant_by(name: &Name) -> Option<Name> {
    let typed = name.folded();
    // `frog` and `elf` are names of their own, so a short word has to have all its letters.
    let has_its_letters = |word: &&str| typed.len() == word.len() && word.chars().all(|letter| typed.contains(letter));
    let short = ["from", "self"].into_iter().filter(has_its_letters);
    short.chain(["anyone", "everyone"]).find(|word| is_slip(typed, word)).map(Name::from)
}
