//! Lists every line once, with who says it and when.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use quipwright_content::Inspection;
use quipwright_content::map::{NAME_PREFIX, TranslationSite};
use quipwright_content::source::Place;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Builtin, FactRef, Locale, Owner, Template};
use quipwright_program::{DeckId, LineRef, Program, Rule, Say, Step, Target};

use crate::rules::is_conversation;

/// Lines with the same speakers share one set, since each line of a large game may have a thousand.
type Speakers = Rc<BTreeSet<String>>;

/// One line, or one display name, with all that a translator or an actor is told about it.
#[derive(Default)]
pub(crate) struct Entry<'a> {
    pub(crate) id: String,
    /// Absent for a line that is only a sound.
    pub(crate) words: Option<&'a str>,
    pub(crate) place: Place,
    /// Declared characters where those are known, or else kinds, or `anyone`. A choice has none unless it is voiced.
    pub(crate) speakers: Speakers,
    pub(crate) context: String,
    pub(crate) note: Option<&'a str>,
    /// Absent for a name.
    pub(crate) audio: Option<String>,
    /// It has facts to fill in, and no `audio` of its own, so that no one recording fits it.
    pub(crate) varies: bool,
    pub(crate) translation: Option<&'a TranslationSite>,
}

impl Entry<'_> {
    /// What a stale translation was made from.
    pub(crate) fn stale_source(&self) -> Option<&str> {
        let translation = self.translation?;
        if translation.is_stale(self.words?) { translation.source.as_deref() } else { None }
    }

    /// For a translator to read, so a crowd is cut short.
    pub(crate) fn speaker_list(&self) -> String {
        const MOST_NAMED: usize = 20;
        let named = self.speakers.iter().take(MOST_NAMED).map(String::as_str).collect::<Vec<_>>().join(", ");
        match self.speakers.len().saturating_sub(MOST_NAMED) {
            0 => named,
            others => format!("{named} and {others} more"),
        }
    }
}

/// Text that is safe as the name of a file, on any system.
pub(crate) fn file_name(text: &str) -> String {
    let name = text.replace(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter), "_");
    // Windows keeps these for devices, whatever extension follows.
    let is_device = match name.to_ascii_lowercase().as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" => true,
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        _ => false,
    };
    if is_device { name + "_" } else { name }
}

/// The declared characters that `who` covers. Where it covers none, the kind itself stands in, or `anyone`.
fn speaker_names(who: &[Name], program: &Program) -> BTreeSet<String> {
    let declared = || program.vocabulary.characters.iter().zip(&program.characters);
    let of = |wanted: Option<&Name>| {
        let fits = declared()
            .filter(|(name, own)| wanted.is_none_or(|wanted| *name == wanted || own.kind.as_ref() == Some(wanted)));
        let names: BTreeSet<_> = fits.map(|(name, _)| name.to_string()).collect();
        if names.is_empty() { [wanted.map_or("anyone", Name::as_str).to_owned()].into() } else { names }
    };
    if who.is_empty() { of(None) } else { who.iter().flat_map(|who| of(Some(who))).collect() }
}

/// The characters whose name or kind is `player`, if there are any.
fn declared_players(program: &Program) -> Option<BTreeSet<String>> {
    let player = Name::from("player");
    let mut cast = program.vocabulary.characters.iter().zip(&program.characters);
    cast.any(|(name, own)| *name == player || own.kind.as_ref() == Some(&player))
        .then(|| speaker_names(&[player], program))
}

/// Who can say a rule's choices. With no player declared, that is all but those who offer them.
fn players_of(rule: &Rule, program: &Program) -> BTreeSet<String> {
    let cast = program.vocabulary.characters.iter().zip(&program.characters);
    let others = cast.filter(|(name, own)| !rule.is_for(Some(name), own.kind.as_ref()));
    let players = declared_players(program).unwrap_or_else(|| others.map(|(name, _)| name.to_string()).collect());
    if players.is_empty() { ["player".to_owned()].into() } else { players }
}

/// `asked` has who can be asked for each rule. A rule that is jumped to is also spoken by those who were asked before.
fn pass_along_jumps(asked: &mut [Speakers], program: &Program) {
    let has_own_speaker = |rule: &Rule| program.own_speaker(rule).is_some();
    for rule in program.rules.iter().filter(|rule| rule.is_only_jumped_to() && !has_own_speaker(rule)) {
        asked[rule.number.index()] = Speakers::default();
    }
    let mut open: Vec<_> = program.rules.iter().filter(|rule| rule.has_flow).collect();
    while let Some(rule) = open.pop() {
        let speakers = asked[rule.number.index()].clone();
        for jump in rule.steps.iter().filter_map(Step::as_jump) {
            if let Target::Rule(target) = jump.to
                && !has_own_speaker(&program.rules[target])
                && add_speakers(&mut asked[target.index()], &speakers)
            {
                open.push(&program.rules[target]);
            }
        }
    }
}

/// Returns whether any of them is new.
fn add_speakers(known: &mut Speakers, more: &Speakers) -> bool {
    if Rc::ptr_eq(known, more) || more.is_subset(known) {
        return false;
    }
    *known = if known.is_subset(more) { more.clone() } else { Rc::new(known.union(more).cloned().collect()) };
    true
}

/// When a rule plays, as in "rule hello; on greet; when hurt".
fn describe_trigger(rule: &Rule) -> String {
    let on: Vec<_> = rule.on.iter().map(Name::as_str).collect();
    let when: Vec<_> = rule.when.iter().map(|term| term.condition.to_string()).collect();
    let parts = [("on", on.join(" or ")), ("when", when.join(", "))].into_iter().filter(|(_, text)| !text.is_empty());
    parts.fold(format!("rule {}", rule.id), |all, (key, text)| format!("{all}; {key} {text}"))
}

/// For each deck, who can say its lines, and when the first rule that uses it plays.
fn deck_contexts(program: &Program) -> Vec<(Speakers, String)> {
    let mut all = vec![(Speakers::default(), String::new()); program.decks.len()];
    let mut shared = HashMap::<&[Name], Speakers>::new();
    let mut speakers_of = |who| shared.entry(who).or_insert_with(|| speaker_names(who, program).into()).clone();
    let mut asked: Vec<Speakers> = program.rules.iter().map(|rule| speakers_of(&rule.who)).collect();
    pass_along_jumps(&mut asked, program);
    let players = declared_players(program).map(Speakers::new);
    for (rule, asked) in program.rules.iter().zip(&asked) {
        let is_heard = |step: &&Say| program.decks[step.deck].lines.iter().any(|line| !line.is_silent);
        let count = rule.says().filter(is_heard).count();
        let steps = rule.says().filter(is_heard).enumerate().map(|(at, step)| {
            let is_from = |fact: &FactRef| program.vocabulary.builtin(&fact.name) == Some(Builtin::From);
            let speakers = match (&*step.who, &players) {
                (Owner::Speaker, _) => asked.clone(),
                (Owner::Character(name), _) => speakers_of(std::slice::from_ref(name)),
                // Between two other characters, `from` is one of them.
                (Owner::NamedBy(fact), Some(players)) if is_from(fact) && is_conversation(rule) => players.clone(),
                _ => speakers_of(&[]),
            };
            let part = if count > 1 { format!("; step {} of {count}", at + 1) } else { String::new() };
            (step.deck, speakers, part)
        });
        let mut open: Vec<(DeckId, _, _)> = steps.collect();
        if let Some(deck) = rule.lead_in() {
            let mut of_any_step = if is_conversation(rule) { asked.clone() } else { Speakers::default() };
            for (_, speakers, _) in &open {
                add_speakers(&mut of_any_step, speakers);
            }
            open.push((deck, of_any_step, "; after an interruption".to_owned()));
        }
        for menu in rule.menus() {
            open.push((menu.deck, Speakers::default(), "; the player's choice".to_owned()));
            let labels = menu.options.iter().filter_map(|option| option.label);
            open.extend(
                labels.map(|deck| (deck, Speakers::default(), "; the short form of a choice, for its menu".to_owned())),
            );
        }
        while let Some((deck, speakers, part)) = open.pop() {
            let (known, context) = &mut all[deck.index()];
            if add_speakers(known, &speakers) || context.is_empty() {
                let groups = program.decks[deck].lines.iter().filter_map(|line| line.options().group.as_ref());
                open.extend(groups.map(|(name, group)| (*group, speakers.clone(), format!("; from the group {name}"))));
            }
            if context.is_empty() {
                *context = describe_trigger(rule) + part.as_str();
            }
        }
    }
    all
}

/// The lines and the names, in the order of files and of their text, each with what it is in exactly this locale.
pub(crate) fn catalogue<'a>(inspection: &'a Inspection, program: &Program, locale: Option<&Locale>) -> Vec<Entry<'a>> {
    let (map, contexts) = (&inspection.map, deck_contexts(program));
    let sites = locale.and_then(|locale| map.translations.get(locale.key())).into_iter().flatten();
    let translations: NameMap<_> = sites.map(|site| (Name::from(&*site.id), site)).collect();
    let translation_of = |id: &str| translations.get(&Name::from(id)).copied();
    let mut voiced = BTreeMap::<LineRef, Speakers>::new();
    for (rule, menu) in program.rules.iter().flat_map(|rule| rule.menus().map(move |menu| (rule, menu))) {
        let choices = program.lines_in(menu.deck).zip(&menu.options).filter(|(_, option)| option.is_voiced);
        let players = LazyCell::new(|| Speakers::new(players_of(rule, program)));
        voiced.extend(choices.map(|(at, _)| (at, Speakers::clone(&players))));
    }
    let lines = program.all_lines().zip(&map.lines).filter_map(|(at, site)| {
        let (line, (speakers, context)) = (program.line(at), contexts[at.deck.index()].clone());
        let speakers = match &line.options().speaker {
            Some(Template::Plain(name)) => Speakers::new([name.to_string()].into()),
            _ => speakers,
        };
        Some(Entry {
            id: line.id.to_string(),
            words: site.text.as_ref().map(|(words, _)| &**words),
            place: site.whole,
            speakers: voiced.get(&at).cloned().unwrap_or(speakers),
            context: line.options().when.iter().fold(context, |context, when| format!("{context}; only when {when}")),
            note: site.note.as_deref(),
            audio: Some(line.audio()?),
            varies: line.varies && line.options().audio.is_none(),
            translation: translation_of(&line.id),
        })
    });
    let names = map.names.iter().map(|(owner, name, place)| {
        let (id, context) = (format!("{NAME_PREFIX}{owner}"), format!("the name of {owner}"));
        Entry { translation: translation_of(&id), id, words: Some(name), place: *place, context, ..Entry::default() }
    });
    let mut entries: Vec<_> = lines.chain(names).collect();
    entries.sort_by_key(|entry| entry.place);
    entries
}
