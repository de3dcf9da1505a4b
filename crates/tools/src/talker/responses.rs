//! Writes response groups as lines.

use std::fmt::Write;

use quipwright_content::report::Report;
use quipwright_content::yaml::{double_quoted, name_scalar, scalar};
use quipwright_lang::facts::{Name, decimal_comma_hint, flag_word, fold, parse_number};
use quipwright_lang::reserved_because;

use super::naming::{Naming, UniqueNames, fact_name};
use super::script::{Entry, EntryKind, FollowUp, Group, Options, Rule, Script};
use super::yaml::{round_off, seconds, write_list};

/// For a recording with no words to estimate from.
const UNKNOWN_DURATION: f64 = 2.0;

/// Text with nothing in it to fill in.
fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// An argument that is never taken for a `$fact`.
fn argument(text: &str) -> String {
    let would_be_misread = flag_word(text).is_some() || decimal_comma_hint(text).is_some();
    if would_be_misread || text.contains(['$', '?']) || reserved_because(&Name::from(text)).is_some() {
        double_quoted(&literal(text))
    } else {
        scalar(&literal(text), true).into_owned()
    }
}

/// The words in a comment. Some start with the length of the recording, as in `2.5 Hello`.
fn split_comment(comment: &str) -> (Option<f64>, &str) {
    let (first, rest) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
    match parse_number(first).filter(|length| first.contains('.') && !first.ends_with('.') && *length > 0.0) {
        Some(length) => (Some(length), rest.trim()),
        None => (None, comment),
    }
}

fn is_blank(group: &Group) -> bool {
    let has_no_effect = |options: &Options| options.then.is_none() && options.fire.is_none() && options.odds.is_none();
    let [only] = &group.entries[..] else { return false };
    only.kind == EntryKind::Print
        && only.value.trim().is_empty()
        && has_no_effect(&only.options)
        && !group.never_repeats
}

/// For each group, whether it is written under `lines`. It is written inside a rule instead if that rule alone uses it,
/// and uses no other.
pub(super) fn shared_groups(script: &Script) -> Vec<bool> {
    let mut uses = vec![0; script.groups.len()];
    for rule in &script.rules {
        for group in &rule.groups {
            uses[*group] += rule.groups.len();
        }
    }
    for target in script.groups.iter().flat_map(|group| &group.entries).filter_map(|entry| entry.target) {
        uses[target] += 2;
    }
    uses.into_iter().map(|uses| uses != 1).collect()
}

/// Writes response groups, and reports each place where the meaning cannot be kept.
pub(super) struct LineWriter<'a> {
    pub(super) script: &'a Script,
    pub(super) naming: &'a Naming,
    pub(super) report: &'a mut Report,
    pub(super) is_old_engine: bool,
}

impl LineWriter<'_> {
    pub(super) fn say_keys(&mut self, rule: &Rule, is_shared: &[bool]) -> String {
        let mut yaml = String::new();
        match rule.groups[..] {
            // Valve's writers print a blank so that a rule can remember without speaking.
            [only] if is_blank(&self.script.groups[only]) => {}
            [only] if !is_shared[only] => yaml = self.deck(only),
            _ => {
                let line = |group: &usize| format!("{{lines: {}}}", name_scalar(&self.naming.groups[*group]));
                let lines: Vec<_> = rule.groups.iter().map(line).collect();
                yaml += if lines.len() > 1 { "    order: random\n" } else { "" };
                write_list(&mut yaml, "say", &lines);
            }
        }
        yaml
    }

    pub(super) fn shared_group(&mut self, index: usize) -> String {
        format!("  {}:\n{}", name_scalar(&self.naming.groups[index]), self.deck(index))
    }

    fn deck(&mut self, index: usize) -> String {
        let group = &self.script.groups[index];
        let mut yaml = String::new();
        match (group.is_sequential, group.permits_repeats) {
            (true, _) if group.never_repeats => yaml += "    order: in_order\n",
            (true, _) => yaml += "    order: cycle\n",
            (false, true) => yaml += "    order: random\n",
            (false, false) => {}
        }
        if group.never_repeats && (group.is_sequential || !group.permits_repeats) {
            yaml += "    run_out: silence\n";
        }
        let last_odds = group.entries.iter().rev().find_map(|entry| entry.options.odds);
        let group_odds = last_odds.filter(|odds| self.is_old_engine && *odds < 100.0);
        if let Some(silence) = group.entries.is_empty().then_some(100.0).or(group_odds) {
            _ = writeln!(yaml, "    silence: {silence}%");
        }
        let lines: Vec<_> = group.entries.iter().map(|entry| self.line(entry, group)).collect();
        let silent = ["\"\"".to_owned()];
        write_list(&mut yaml, "say", if lines.is_empty() { &silent } else { &lines });
        yaml
    }

    /// One line, as text alone or as a map with a key to a line.
    fn line(&mut self, entry: &Entry, group: &Group) -> String {
        let mut keys = Vec::new();
        let mut options = entry.options.clone();
        if self.is_old_engine {
            let all = || group.entries.iter().map(|entry| &entry.options);
            options.delay = all().rev().find_map(|options| options.delay);
            options.for_the_game = all().flat_map(|options| options.for_the_game.clone()).collect();
        }
        match entry.target {
            Some(target) => keys.push(("lines", name_scalar(&self.naming.groups[target]).into_owned())),
            None if entry.kind == EntryKind::Response => keys.push(("text", "\"\"".to_owned())),
            None => self.add_line_keys(entry, &options, &mut keys),
        }
        let is_shuffled = !group.is_sequential && !group.permits_repeats;
        if let Some(weight) = options.weight
            && weight != 1.0
            && !group.is_sequential
        {
            keys.push(("weight", weight.to_string()));
        }
        if is_shuffled && let Some(position) = options.position {
            keys.push(("position", position.to_owned()));
        }
        match options.odds.filter(|odds| *odds < 100.0 && !self.is_old_engine) {
            Some(_) if !is_shuffled && self.script.is_new_engine => {
                self.report.warning("dropped", entry.place, "Valve ignores `odds` unless the group is shuffled");
            }
            Some(odds) => {
                keys.push(("chance", format!("{odds}%")));
                if !self.script.is_new_engine {
                    let message = "`odds` is taken as the chance to speak; \
                                   Half-Life 2's engine turns it round, as `--old-engine` does";
                    self.report.warning("changed", entry.place, message);
                }
            }
            None => {}
        }
        match &keys[..] {
            [("text", text)] => text.clone(),
            _ => keys.iter().map(|(key, value)| format!("{key}: {value}\n")).collect(),
        }
    }

    fn add_line_keys(&mut self, entry: &Entry, options: &Options, keys: &mut Vec<(&'static str, String)>) {
        let is_voiced = matches!(entry.kind, EntryKind::Scene | EntryKind::Speak | EntryKind::Sentence);
        let (length, words) = match entry.kind {
            EntryKind::Print => (None, entry.value.trim()),
            _ if is_voiced => split_comment(entry.comment.as_deref().unwrap_or_default()),
            _ => (None, ""),
        };
        if !words.is_empty() || entry.kind == EntryKind::Print {
            keys.push(("text", scalar(&literal(words), false).into_owned()));
        }
        let actions: Vec<_> = [action(entry, options), options.fire.as_ref().map(fire)].into_iter().flatten().collect();
        match &actions[..] {
            [] => {}
            [only] => keys.push(("do", only.clone())),
            _ => keys.push(("do", format!("[{}]", actions.join(", ")))),
        }
        if length.is_some() || (is_voiced && words.is_empty()) {
            keys.push(("duration", seconds(length.unwrap_or(UNKNOWN_DURATION))));
        }
        if let Some((low, high)) = options.delay.filter(|(low, high)| low + high > 0.0) {
            keys.push(("pause", seconds((low + high) / 2.0)));
            if low != high {
                let message =
                    format!("a delay drawn from {low} to {high} is now always {}", round_off((low + high) / 2.0));
                self.report.warning("changed", entry.place, message);
            }
        }
        keys.extend(options.then.as_ref().and_then(|then| self.follow_up(then, entry)).map(|then| ("then", then)));
    }

    fn follow_up(&mut self, then: &FollowUp, entry: &Entry) -> Option<String> {
        let ask = match &*fold(&then.target) {
            "any" => "anyone".to_owned(),
            "all" => "everyone".to_owned(),
            "subject" => "$subject".to_owned(),
            word @ ("self" | "from") => word.to_owned(),
            word if word.starts_with('$') || reserved_because(&Name::from(word)).is_some() => {
                let message = format!("no character can be called `{word}`, so this follow-up is left out");
                self.report.warning("dropped", then.place, message);
                return None;
            }
            word if self.naming.is_fact(word) || word.starts_with("world.") => double_quoted(&then.target),
            _ => name_scalar(&then.target).into_owned(),
        };
        let mut yaml = format!("{{ask: {ask}, on: {}", name_scalar(&then.concept));
        // A negative delay counts from the start of the line, as does any delay after a print.
        if then.delay != 0.0 {
            let key = if then.delay < 0.0 || entry.kind == EntryKind::Print { "at" } else { "after" };
            _ = write!(yaml, ", {key}: {}", seconds(then.delay.abs()));
        }
        // Most pass a dummy such as `foo:0`, which nothing reads.
        let (mut facts, mut seen) = (Vec::new(), UniqueNames::default());
        for context in then.contexts.iter().rev().filter(|context| !context.value.is_empty()) {
            let fact = fact_name(&context.key);
            if self.naming.is_read(&fact) && fact != "on" && fact != "who" && seen.claim(&fact, "~") == fact {
                facts.insert(0, format!("{fact}: {}", argument(&context.value)));
            }
        }
        // In Valve's engine the one who asks is always `from`, even of itself.
        let may_ask_itself = !["anyone", "everyone"].contains(&ask.as_str());
        if may_ask_itself && self.naming.tests_from && seen.claim("from", "~") == "from" {
            facts.push("from: $who".to_owned());
        }
        if !facts.is_empty() {
            _ = write!(yaml, ", facts: {{{}}}", facts.join(", "));
        }
        Some(yaml + "}")
    }
}

fn action(entry: &Entry, options: &Options) -> Option<String> {
    let whole = |key| vec![(key, entry.value.as_str())];
    let (name, mut args) = match entry.kind {
        EntryKind::Scene => ("scene", whole("file")),
        EntryKind::Speak => ("speak", whole("sound")),
        EntryKind::Sentence => ("sentence", whole("name")),
        EntryKind::Script => ("vscript", whole("code")),
        EntryKind::ScriptFile => ("vscript", whole("file")),
        EntryKind::EntityIo => {
            ("fire", ["target", "input", "parameter"].into_iter().zip(entry.value.splitn(3, ' ')).collect())
        }
        EntryKind::Print | EntryKind::Response => return None,
    };
    for (key, value) in &options.for_the_game {
        args.retain(|(earlier, _)| earlier != key);
        args.push((key, value));
    }
    Some(write_action(name, &args))
}

fn fire([target, input, delay]: &[String; 3]) -> String {
    write_action("fire", &[("target", target), ("input", input), ("delay", delay)])
}

fn write_action(name: &str, args: &[(&str, &str)]) -> String {
    let args: Vec<_> = args.iter().map(|(key, value)| format!("{key}: {}", argument(value))).collect();
    format!("{{{name}: {{{}}}}}", args.join(", "))
}
