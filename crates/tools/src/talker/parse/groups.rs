//! Reads response groups, their entries and their options.

use quipwright_lang::facts::parse_number;

use super::{Parser, UnknownDialect};
use crate::talker::script::{Entry, EntryKind, FollowUp, Group, Options, number};
use crate::talker::tokens::{Token, Tokens};

fn kind_of(word: &Token) -> Option<EntryKind> {
    Some(match word.key().as_str() {
        "scene" => EntryKind::Scene,
        "speak" => EntryKind::Speak,
        "sentence" => EntryKind::Sentence,
        "print" => EntryKind::Print,
        "response" => EntryKind::Response,
        "entityio" => EntryKind::EntityIo,
        "vscript" => EntryKind::Script,
        "vscript_file" => EntryKind::ScriptFile,
        _ => return None,
    })
}

fn is_alyx_keyword(word: &Token) -> bool {
    ["{", "criteria", "applycontext", "thensimple", "conceptpriority"].iter().any(|name| word.is(name))
}

fn interval(text: &str) -> (f64, f64) {
    text.split_once(',').map_or((number(text), number(text)), |(low, high)| (number(low), number(high)))
}

impl Parser {
    pub(super) fn group(&mut self, name: Token, tokens: &mut Tokens<'_>) -> Result<(), UnknownDialect> {
        let mut group = Group { name: name.text.clone(), place: name.place, ..Group::default() };
        let mut header = Options::default();
        let (mut is_open, mut has_closed) = (false, false);
        // A new rule ends a block whose `}` is missing, so that one slip does not swallow the file.
        let belongs = |word: &Token, is_open: bool| {
            !word.starts_item() || (is_open && (word.is("response") || word.is("criteria")))
        };
        while let Some(word) = tokens.next_if(|word| belongs(word, is_open) && !word.text.is_empty()) {
            if let Some(kind) = kind_of(&word) {
                group.entries.extend(self.entry(kind, &header, tokens)?);
                continue;
            }
            match word.key().as_str() {
                "{" if !is_open => is_open = true,
                "}" => (is_open, has_closed) = (false, true),
                "permitrepeats" => group.permits_repeats = true,
                "sequential" => group.is_sequential = true,
                "norepeat" => group.never_repeats = true,
                _ if is_alyx_keyword(&word) || (has_closed && !is_open) => return self.unknown_dialect(&word),
                _ if !is_open && group.entries.is_empty() && self.option(&word, &mut header, tokens) => {}
                _ => {
                    self.dropped(&word, format!("`{}` is not a kind of response, so this line is left out", word.text));
                    while tokens.next_argument().is_some() {}
                }
            }
        }
        if is_open {
            self.changed(&name, format!("the response `{}` has no closing `}}`", name.text));
        }
        if self.groups.insert(name.key(), self.script.groups.len()).is_some() {
            self.changed(&name, format!("the response `{}` is defined again; later rules use this one", name.text));
        }
        self.script.groups.push(group);
        Ok(())
    }

    /// Reads one entry after its keyword. There is none if the file ends first.
    fn entry(
        &mut self,
        kind: EntryKind,
        header: &Options,
        tokens: &mut Tokens<'_>,
    ) -> Result<Option<Entry>, UnknownDialect> {
        let Some(value) = tokens.next() else { return Ok(None) };
        if value.is("{") {
            return self.unknown_dialect(&value);
        }
        self.script.is_new_engine |= kind == EntryKind::EntityIo;
        let mut options = header.clone();
        while let Some(word) = tokens.next_argument() {
            if is_alyx_keyword(&word) {
                return self.unknown_dialect(&word);
            }
            if !self.option(&word, &mut options, tokens) {
                self.dropped(&word, format!("`{}` is not an option of a response", word.text));
            }
        }
        let comment = tokens.comment().map(str::to_owned);
        Ok(Some(Entry { kind, value: value.text, place: value.place, comment, target: None, options }))
    }

    /// Returns whether `word` was an option.
    fn option(&mut self, word: &Token, options: &mut Options, tokens: &mut Tokens<'_>) -> bool {
        let mut argument = || tokens.next().map(|token| token.text).unwrap_or_default();
        match word.key().as_str() {
            "weight" => options.weight = Some(number(&argument()).clamp(0.0, 65_504.0)),
            "displayfirst" => options.position = Some("first"),
            "displaylast" => options.position = Some("last"),
            "odds" => options.odds = Some(number(&argument()).trunc().clamp(0.0, 100.0)),
            "delay" => options.delay = Some(interval(&argument())),
            "defaultdelay" => options.delay = Some((2.8, 3.2)),
            "speakonce" => options.speaks_once = true,
            "respeakdelay" => options.respeak_delay = Some(interval(&argument())),
            key @ ("predelay" | "weapondelay" | "soundlevel") => options.for_the_game.push((key.into(), argument())),
            key @ ("noscene" | "stop_on_nonidle") => options.for_the_game.push((key.into(), "true".into())),
            "fire" => options.fire = Some([argument(), argument(), argument()]),
            "then" => options.then = self.follow_up(word, tokens),
            "nodelay" => {
                options.delay = None;
                if !(tokens.has_more_on_line() && tokens.next_if(|next| parse_number(&next.text).is_some()).is_some()) {
                    self.changed(word, "Valve's `nodelay` swallows the next word; here that word is kept");
                }
            }
            _ => return false,
        }
        self.script.is_new_engine |= options.fire.is_some() || options.then.is_some();
        true
    }

    fn follow_up(&mut self, word: &Token, tokens: &mut Tokens<'_>) -> Option<FollowUp> {
        let words: Vec<_> = std::iter::from_fn(|| tokens.next_argument()).map(|token| token.text).collect();
        let (target, concept, contexts, delay) = match &words[..] {
            [target, concept, ..] if target.trim().is_empty() || concept.trim().is_empty() => return None,
            [target, concept, contexts @ .., delay] => (target, concept, contexts.concat(), delay.as_str()),
            [target, concept] => (target, concept, String::new(), ""),
            _ => {
                self.dropped(word, "this follow-up lacks a target or a concept");
                return None;
            }
        };
        if parse_number(delay).is_none() {
            self.changed(word, format!("this follow-up does not end in a delay, so it has one of {}", number(delay)));
        }
        let contexts = self.contexts(&contexts, word);
        let (target, concept) = (target.trim().to_owned(), concept.trim().to_owned());
        Some(FollowUp { place: word.place, target, concept, contexts, delay: number(delay) })
    }

    /// A `response` entry may name a group that comes later. One that leads back round is dropped.
    pub(super) fn link_groups(&mut self) {
        for group in 0..self.script.groups.len() {
            for entry in 0..self.script.groups[group].entries.len() {
                let Entry { kind: EntryKind::Response, value, place, .. } = &self.script.groups[group].entries[entry]
                else {
                    continue;
                };
                let message = match self.groups.get(&value.to_ascii_lowercase()) {
                    Some(&target) if !self.leads_to(target, group) => {
                        self.script.groups[group].entries[entry].target = Some(target);
                        continue;
                    }
                    Some(_) => format!("`{value}` leads back to this response, so this line is silent"),
                    None => format!("there is no response `{value}`, so this line is silent"),
                };
                self.report.warning("dropped", *place, message);
            }
        }
    }

    fn leads_to(&self, from: usize, to: usize) -> bool {
        let (mut waiting, mut seen) = (vec![from], std::collections::HashSet::from([from]));
        while let Some(group) = waiting.pop() {
            let targets = self.script.groups[group].entries.iter().filter_map(|entry| entry.target);
            waiting.extend(targets.filter(|target| seen.insert(*target)));
        }
        seen.contains(&to)
    }
}
