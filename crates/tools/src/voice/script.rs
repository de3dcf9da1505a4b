//! The script that one actor records from, before it is laid out as text, a page or a workbook.

use std::collections::BTreeMap;

use quipwright_lang::facts::Name;
use quipwright_program::{Effects, Program, Rule};

use super::ledger::{Ledger, Slot};
use super::{Take, Takes};
use crate::catalogue::{Catalogue, Entry, Part, plain};

/// One actor's part.
pub(crate) struct Script<'a> {
    pub(crate) who: &'a str,
    /// What players know the character as.
    pub(crate) name: String,
    pub(crate) note: Option<&'a str>,
    pub(crate) scenes: Vec<Scene<'a>>,
}

/// The lines that are written together, in one rule or one shared group.
pub(crate) struct Scene<'a> {
    pub(crate) title: String,
    /// What brings it about.
    pub(crate) occasion: Option<String>,
    pub(crate) note: Option<&'a str>,
    pub(crate) takes: Vec<ScriptedTake<'a>>,
}

/// A take, with all that an actor is told of it.
pub(crate) struct ScriptedTake<'a> {
    pub(crate) entry: &'a Entry<'a>,
    pub(crate) take: Take,
    /// The line before, with its speaker. Absent if that is the take above.
    pub(crate) cue: Option<String>,
    /// Tags and emotions.
    pub(crate) tags: Vec<String>,
    pub(crate) caution: Option<String>,
    pub(crate) needs_recording: bool,
}

impl ScriptedTake<'_> {
    /// The line's note, when it is said, and how.
    pub(crate) fn notes(&self) -> Vec<String> {
        let setting = &self.entry.setting;
        let lead_in = setting.is_lead_in.then(|| "picking up after an interruption".to_owned());
        let choice = (setting.part == Part::Chooser).then(|| "the player's choice".to_owned());
        let only_when = self.entry.only_when.as_ref().map(|when| format!("only when {when}"));
        let of_line = self.entry.note.map(str::to_owned).into_iter().chain(lead_in).chain(choice).chain(only_when);
        of_line.chain(self.take.directions.iter().cloned()).collect()
    }

    pub(crate) fn words(&self) -> &str {
        if self.take.words.is_empty() { "(no words)" } else { &self.take.words }
    }
}

impl<'a> Script<'a> {
    /// As in "14 lines, of which 1 needs no recording".
    pub(crate) fn size(&self) -> String {
        let all = self.takes().count();
        let size = format!("{all} {}", if all == 1 { "line" } else { "lines" });
        match self.takes().filter(|(_, take)| !take.needs_recording).count() {
            0 => size,
            1 => format!("{size}, of which 1 needs no recording"),
            others => format!("{size}, of which {others} need no recording"),
        }
    }

    pub(crate) fn takes(&self) -> impl Iterator<Item = (&Scene<'a>, &ScriptedTake<'a>)> {
        self.scenes.iter().flat_map(|scene| scene.takes.iter().map(move |take| (scene, take)))
    }
}

/// Whether a rule's id is one that the loader has made up, such as `greet-8cda6e7b53`.
fn is_made_up(id: &str) -> bool {
    let hash = id.rsplit_once('-').map_or("", |(_, rest)| rest.split('~').next().unwrap_or(rest));
    hash.len() == 10 && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or(String::new(), |first| first.to_uppercase().chain(letters).collect())
}

fn scene_of<'a>(entry: &Entry<'_>, rule: &Rule, catalogue: &Catalogue<'a>) -> Scene<'a> {
    let events = rule.on.iter().filter(|event| **event != rule.id).map(|event| plain::words(event.as_str()));
    let events = events.collect::<Vec<_>>().join(", or ");
    let when =
        entry.setting.phrasing(catalogue.program).conditions(rule.when.iter().map(|term| term.condition.source()));
    let (title, events, when) = match entry.setting.group {
        Some(group) => (plain::words(group.as_str()), String::new(), None),
        None if is_made_up(rule.id.as_str()) => {
            (if events.is_empty() { "any time".to_owned() } else { events }, String::new(), when)
        }
        None => (plain::words(rule.id.as_str()), events, when),
    };
    let occasion = match (events.is_empty(), when) {
        (true, None) => None,
        (true, Some(when)) => Some(format!("When {when}.")),
        (false, None) => Some(format!("On “{events}”.")),
        (false, Some(when)) => Some(format!("On “{events}”, when {when}.")),
    };
    Scene { title: capitalised(&title), occasion, note: catalogue.scene_note(entry), takes: Vec::new() }
}

/// The tags of a line and of its rule, and what those make the speaker feel.
fn tags_of(entry: &Entry<'_>, program: &Program) -> Vec<String> {
    let (options, rule) = (entry.line.map(|at| program.line(at).options()), entry.setting.rule);
    let rule = rule.filter(|_| entry.setting.group.is_none());
    let felt = |effects: &'_ Effects| -> Vec<&Name> {
        let felt = effects.mind_effects.iter().flat_map(|own| &own.feel);
        felt.map(|(emotion, _)| &program.minds().emotions[*emotion].name).collect()
    };
    let of_rule = rule.iter().flat_map(|rule| {
        rule.tags.iter().chain(if entry.setting.part == Part::Asked { felt(&rule.effects) } else { Vec::new() })
    });
    let mut tags = Vec::new();
    for tag in options.iter().flat_map(|own| own.tags.iter().chain(felt(&own.effects))).chain(of_rule) {
        let tag = plain::words(tag.as_str());
        // Yarn marks the line before a menu so.
        if !tags.contains(&tag) && tag != "lastline" {
            tags.push(tag);
        }
    }
    tags
}

/// Makes the scripts of one language.
pub(crate) struct Scripter<'a> {
    pub(crate) catalogue: &'a Catalogue<'a>,
    pub(crate) takes: Takes<'a>,
    pub(crate) ledger: Ledger,
    /// The language is not the one that the rules are written in.
    pub(crate) is_translation: bool,
    /// Takes that are recorded with the words that they have now are left out.
    pub(crate) is_for_pickups: bool,
}

impl<'a> Scripter<'a> {
    fn cue(&self, entry: &Entry<'_>) -> Option<String> {
        let cue = self.catalogue.cue_of(entry)?;
        let words = self.takes.of(cue, cue.speakers.only().unwrap_or_default()).into_iter().next()?.words;
        let speaker = cue.speakers.only().map_or("Someone".to_owned(), |who| capitalised(&self.takes.name_of(who)));
        Some(format!("{speaker}: {words}{}", if entry.setting.before.len() > 1 { " (or another line)" } else { "" }))
    }

    /// One speaker's takes of a line.
    fn scripted(&self, entry: &'a Entry<'a>, who: &str) -> Vec<ScriptedTake<'a>> {
        let (program, takes, mut scripted) = (self.catalogue.program, self.takes.of(entry, who), Vec::new());
        for take in &takes {
            let slots = Slot::all_for(take, &takes, who, entry, program);
            let recorded = slots.iter().find_map(|slot| Some((self.ledger.get(slot)?, slot)));
            let is_needed = entry.needs_recording(take.varies, program);
            if self.is_for_pickups && recorded.map_or(!is_needed, |(kept, slot)| kept.says(&slot.words)) {
                continue;
            }
            let caution = match recorded {
                Some((kept, slot)) if !kept.says(&slot.words) => {
                    Some(format!("pickup: it was recorded as “{}”", kept.words))
                }
                _ if self.is_translation && !self.takes.is_translated(entry) => Some("not translated yet".to_owned()),
                _ if entry.stale_source().is_some() => Some("the translation is stale".to_owned()),
                _ if !is_needed => Some("its words vary in play, so it needs no recording".to_owned()),
                _ if take.varies => Some("its words vary in play".to_owned()),
                _ => None,
            };
            scripted.push(ScriptedTake {
                entry,
                take: take.clone(),
                cue: None,
                tags: tags_of(entry, program),
                needs_recording: is_needed,
                caution,
            });
        }
        scripted
    }

    fn script(&self, who: &'a str, entries: &[&'a Entry<'a>]) -> Script<'a> {
        let (mut scenes, mut last) = (Vec::<Scene<'_>>::new(), None::<&Entry<'_>>);
        for entry in entries {
            let (mut takes, Some(rule)) = (self.scripted(entry, who), entry.setting.rule) else { continue };
            let Some(first) = takes.first_mut() else { continue };
            let scene = |entry: &Entry<'_>| match entry.setting.group {
                Some(group) => Some(group.clone()),
                None => entry.setting.rule.map(|rule| rule.id.clone()),
            };
            if last.is_none_or(|last| scene(last) != scene(entry)) {
                scenes.push(scene_of(entry, rule, self.catalogue));
                last = None;
            }
            // The lines of one deck are alternatives, and have one cue.
            let deck = |entry: &Entry<'_>| entry.line.map(|at| at.deck);
            let before = &entry.setting.before;
            let runs_on = |last: &Entry<'_>| {
                deck(last) == deck(entry) || (!before.is_empty() && before.iter().all(|at| Some(at.deck) == deck(last)))
            };
            if !last.is_some_and(runs_on) {
                first.cue = self.cue(entry);
            }
            if let Some(scene) = scenes.last_mut() {
                scene.takes.extend(takes);
            }
            last = Some(entry);
        }
        let note = self.catalogue.map.notes.get(&Name::from(who)).map(|note| &**note);
        Script { who, name: self.takes.name_of(who), note, scenes }
    }

    /// A script for each speaker that `is_wanted`, by the alphabet.
    pub(crate) fn scripts(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Script<'a>> {
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for entry in self.catalogue.entries.iter().filter(|entry| entry.is_voiced) {
            for speaker in entry.speakers.iter().filter(|who| is_wanted(who)) {
                parts.entry(speaker).or_default().push(entry);
            }
        }
        let scripts = parts.iter().map(|(who, entries)| self.script(who, entries));
        scripts.filter(|script| !script.scenes.is_empty()).collect()
    }
}
