//! Lists every line once, with who says it and when.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use quipwright_content::Inspection;
use quipwright_content::map::{NAME_PREFIX, TranslationSite};
use quipwright_content::source::Place;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Locale, Owner};
use quipwright_program::{DeckId, Program, Rule};

/// Lines with the same speakers share one set, since each line of a large game may have a thousand.
type Speakers = Rc<BTreeSet<String>>;

/// One line, or one display name, with all that a translator or an actor is told about it.
#[derive(Default)]
pub(crate) struct Entry<'a> {
    pub(crate) id: String,
    /// Absent for a line that is only a sound.
    pub(crate) words: Option<&'a str>,
    pub(crate) place: Place,
    /// Declared characters where those are known, or else kinds, or `anyone`. The player's choices have none.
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

/// Text that is safe as the name of a file.
pub(crate) fn file_name(text: &str) -> String {
    text.replace(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter), "_")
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
    for rule in program.rules.iter() {
        let steps = rule.steps.iter().enumerate().map(|(at, step)| {
            let who = match &*step.who {
                Owner::Speaker => &rule.who[..],
                Owner::Character(name) => std::slice::from_ref(name),
                _ => &[],
            };
            let speakers = shared.entry(who).or_insert_with(|| speaker_names(who, program).into()).clone();
            let part =
                if rule.steps.len() > 1 { format!("; step {} of {}", at + 1, rule.steps.len()) } else { String::new() };
            (step.deck, speakers, part)
        });
        let mut open: Vec<(DeckId, _, _)> = steps.collect();
        if let Some(deck) = rule.lead_in() {
            let mut of_any_step = Speakers::default();
            for (_, speakers, _) in &open {
                add_speakers(&mut of_any_step, speakers);
            }
            open.push((deck, of_any_step, "; after an interruption".to_owned()));
        }
        open.extend(rule.choices.map(|deck| (deck, Speakers::default(), "; the player's choice".to_owned())));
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
    let lines = program.all_lines().zip(&map.lines).filter_map(|(at, site)| {
        let (line, (speakers, context)) = (program.line(at), contexts[at.deck.index()].clone());
        Some(Entry {
            id: line.id.to_string(),
            words: site.text.as_ref().map(|(words, _)| &**words),
            place: site.whole,
            speakers,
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
