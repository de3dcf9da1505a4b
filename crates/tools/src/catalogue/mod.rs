//! Lists every line once, with who says it, to whom and when. Translators' sheets and actors' scripts are made from this.

mod audition;
mod cues;
mod facts;
mod fixed;
mod people;
pub(crate) mod plain;
mod settings;
mod talks;

use std::collections::HashMap;
use std::rc::Rc;

use audition::Audition;
pub(crate) use facts::FactGuide;
pub(crate) use fixed::{FixedFacts, GENDER, is_player};
pub(crate) use people::{PLAYER, People};
use quipwright_content::map::{LineSite, NAME_PREFIX, SourceMap, TranslationSite};
use quipwright_content::source::Place;
use quipwright_lang::Locale;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_program::{LineRef, Program};
pub(crate) use settings::{Part, Setting};

use crate::prover::reach::ground::Start;

/// One thing to translate or to record: a line, a name, or a value that a line shows.
#[derive(Default)]
pub(crate) struct Entry<'a> {
    pub(crate) id: String,
    /// Absent for a line that is only a sound.
    pub(crate) words: Option<&'a str>,
    pub(crate) place: Place,
    /// Absent for a name or a value, which is plain text.
    pub(crate) line: Option<LineRef>,
    pub(crate) setting: Rc<Setting<'a>>,
    pub(crate) speakers: People,
    /// It is said aloud, as a choice need not be.
    pub(crate) is_voiced: bool,
    /// When it plays, as in "rule hello; on greet; when hurt".
    pub(crate) context: String,
    /// What has to hold for it, beyond the conditions of its rule.
    pub(crate) only_when: Option<String>,
    pub(crate) note: Option<&'a str>,
    pub(crate) max_length: Option<usize>,
    pub(crate) translation: Option<&'a TranslationSite>,
}

impl<'a> Entry<'a> {
    /// A take whose words vary in play needs none, unless the line has an `audio` of its own.
    pub(crate) fn needs_recording(&self, varies: bool, program: &Program) -> bool {
        self.is_voiced && (!varies || self.line.is_some_and(|at| program.line(at).options().audio.is_some()))
    }

    /// What a stale translation was made from.
    pub(crate) fn stale_source(&self) -> Option<&'a str> {
        let translation = self.translation?;
        if translation.is_stale(self.words?) { translation.source.as_deref() } else { None }
    }
}

/// All the entries of one load, in the order of files and of their text.
pub(crate) struct Catalogue<'a> {
    pub(crate) program: &'a Program,
    pub(crate) map: &'a SourceMap,
    pub(crate) entries: Vec<Entry<'a>>,
    /// The events that are taken to come from follow-ups alone, where that leaves a speaker out.
    pub(crate) inner_events: Vec<Name>,
    positions: HashMap<LineRef, usize>,
}

/// When the lines of a deck play.
fn describe_setting(setting: &Setting<'_>, program: &Program) -> String {
    let Some(rule) = setting.rule else { return String::new() };
    if let Some(name) = setting.group.filter(|_| setting.has_other_rules) {
        return format!("the group {name}, which several rules use");
    }
    let mut parts = vec![format!("rule {}", rule.id)];
    if !rule.on.is_empty() {
        parts.push(format!("on {}", rule.on.iter().map(Name::as_str).collect::<Vec<_>>().join(" or ")));
    }
    parts.extend(
        setting
            .phrasing(program)
            .conditions(rule.when.iter().map(|term| term.condition.source()))
            .map(|when| format!("when {when}")),
    );
    parts.extend(match (setting.group, setting.part, setting.step) {
        (Some(name), ..) => Some(format!("from the group {name}")),
        _ if setting.is_lead_in => Some("after an interruption".to_owned()),
        (_, Part::Chooser, _) => Some("the player's choice".to_owned()),
        (_, Part::Menu, _) => Some("the short form of a choice, for its menu".to_owned()),
        (.., step) => step.map(|(own, count)| format!("step {own} of {count}")),
    });
    parts.join("; ")
}

/// `None` for a line with no words and no sound.
fn entry_of_line<'a>(
    at: LineRef,
    site: &'a LineSite,
    setting: &Rc<Setting<'a>>,
    program: &'a Program,
    audition: &mut Audition<'_>,
) -> Option<Entry<'a>> {
    let (line, options) = (program.line(at), program.line(at).options());
    if line.text.is_none() && options.audio.is_none() {
        return None;
    }
    let own_when = options.when.as_deref().map(|when| when.source());
    let is_voiced = match (setting.part, setting.rule.and_then(|rule| rule.menu_of(at.deck))) {
        (Part::Menu, _) => false,
        (_, Some(menu)) => menu.options[at.line as usize].is_voiced,
        (_, None) => true,
    };
    let speakers = match (settings::shown_speaker(line), own_when) {
        (Some(name), _) => People::one(name),
        _ if !is_voiced && setting.talk.is_from_unknown => People::one(PLAYER),
        (_, Some(when)) if setting.part == Part::Asked => {
            audition.meeting(std::slice::from_ref(when), &setting.speakers)
        }
        _ => setting.speakers.clone(),
    };
    let guards = if setting.group.is_none() { &setting.guards[..] } else { &[] };
    let (only_when, context) =
        (setting.phrasing(program).conditions(guards.iter().chain(own_when)), describe_setting(setting, program));
    Some(Entry {
        id: line.id.to_string(),
        words: site.text.as_ref().map(|(words, _)| &**words),
        place: site.whole,
        line: Some(at),
        setting: setting.clone(),
        speakers,
        is_voiced,
        context: only_when.iter().fold(context, |context, when| format!("{context}; only when {when}")),
        only_when,
        note: site.note.as_deref(),
        max_length: site.max_length,
        translation: None,
    })
}

impl<'a> Catalogue<'a> {
    /// Its entries have no translations yet.
    pub(crate) fn new(start: &'a Start, map: &'a SourceMap) -> Self {
        let (program, mut audition) = (start.program(), Audition::new(start));
        let (settings, inner_events) = settings::settings(program, map, &mut audition);
        let settings: Vec<_> = settings.into_iter().map(Rc::new).collect();
        let lines = program.all_lines().zip(&map.lines);
        let mut entries: Vec<_> = lines
            .filter_map(|(at, site)| entry_of_line(at, site, &settings[at.deck.index()], program, &mut audition))
            .collect();
        let places: HashMap<_, _> = entries.iter().map(|entry| (entry.line, entry.place)).collect();
        entries.extend(map.names.iter().map(|(owner, name, place)| Entry {
            id: format!("{NAME_PREFIX}{owner}"),
            words: Some(name),
            place: *place,
            context: format!("the name of {owner}"),
            note: map.notes.get(owner).map(|note| &**note),
            ..Entry::default()
        }));
        entries.extend(map.values.iter().map(|own| Entry {
            id: own.id(),
            words: Some(own.value.as_str()),
            place: places.get(&Some(own.line)).copied().unwrap_or_default(),
            context: format!("what a line shows for {{{}}}", own.fact),
            note: map.notes.get(&own.fact).map(|note| &**note),
            ..Entry::default()
        }));
        entries.sort_by_key(|entry| entry.place);
        let positions = entries.iter().zip(0..).filter_map(|(entry, at)| Some((entry.line?, at))).collect();
        Self { program, map, entries, inner_events, positions }
    }

    /// Gives each entry what it is in exactly this locale.
    pub(crate) fn translate(&mut self, locale: Option<&Locale>) {
        let sites = locale.and_then(|locale| self.map.translations.get(locale.key())).into_iter().flatten();
        let translations: NameMap<_> = sites.map(|site| (Name::from(&*site.id), site)).collect();
        for entry in &mut self.entries {
            entry.translation = translations.get(&Name::from(entry.id.as_str())).copied();
        }
    }

    /// The entries that have words, and so can be translated.
    pub(crate) fn with_words(&self) -> impl Iterator<Item = (&Entry<'a>, &'a str)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.words?)))
    }

    /// The first of the lines that can be heard just before an entry.
    pub(crate) fn cue_of(&self, entry: &Entry<'_>) -> Option<&Entry<'a>> {
        Some(&self.entries[*self.positions.get(entry.setting.before.first()?)?])
    }

    /// The `note` of the entry's rule, after those of its groups.
    pub(crate) fn scene_note(&self, entry: &Entry<'_>) -> Option<&'a str> {
        let rule = entry.setting.rule.filter(|_| entry.setting.group.is_none())?;
        self.map.rule_notes.get(&rule.number).map(String::as_str)
    }
}
