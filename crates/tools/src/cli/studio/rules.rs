//! The rules that are in force: it loads them, finds rules and lines, and shows one with its source.

use std::cell::OnceCell;
use std::collections::HashSet;

use quipwright_content::files::Raw;
use quipwright_content::source::Source;
use quipwright_content::{Diagnostic, Inspection, Loader, Rulebook, Severity};
use quipwright_lang::Error;
use quipwright_lang::facts::{Name, fold};
use quipwright_program::{Effects, LineRef, Program, Rule, RuleId};
use serde_json::{Value as Json, json};

use crate::prover::check::check;
use crate::rules::{effects_of, is_conversation, is_own, is_switched_off, lines_of, with_groups};

/// Rules that loaded with no errors, with their sources and what `check` found in them.
pub(super) struct LoadedRules {
    pub(super) rulebook: Rulebook,
    pub(super) inspection: Inspection,
    pub(super) findings: Vec<Diagnostic>,
    /// The ids of the rules that `check` has proved can never play.
    dead: HashSet<String>,
    rows: OnceCell<Vec<SearchRow>>,
}

/// One thing that a search can find: a line, or a rule that has none or has actions of its own.
struct SearchRow {
    rule: RuleId,
    /// Its id and its words.
    line: Option<(Box<str>, String)>,
    /// Those words with the rule's id, events and speakers, folded.
    haystack: String,
}

/// A diagnostic, with the lines round it.
pub(super) fn with_source(diagnostic: &Diagnostic, sources: &[Source]) -> Json {
    const AROUND: usize = 2;
    let (mut shown, line) = (json!(diagnostic), diagnostic.line());
    if let Some(source) = sources.iter().find(|source| source.name == diagnostic.file() && line > 0) {
        shown["source"] = excerpt(source, line.saturating_sub(AROUND).max(1), line + AROUND);
    }
    shown
}

/// Whether it says that a whole rule can never play. One about a line starts with other words.
pub(super) fn is_fatal(finding: &Diagnostic) -> bool {
    ["never-matches", "shadowed"].contains(&finding.code()) && finding.message().starts_with('`')
}

/// As in `[wave] [sit]`.
pub(super) fn deeds_of(effects: &Effects) -> Option<String> {
    let deeds: Vec<_> = effects.actions.iter().map(|action| format!("[{}]", action.name)).collect();
    (!deeds.is_empty()).then(|| deeds.join(" "))
}

/// The lines of a file from `first` to `last`, both counted from 1.
fn excerpt(source: &Source, first: usize, last: usize) -> Json {
    const WIDEST: usize = 400;
    let lines = source.text.lines().take(last).skip(first.saturating_sub(1));
    json!({ "first": first, "lines": lines.map(|line| line.chars().take(WIDEST).collect()).collect::<Vec<String>>() })
}

impl LoadedRules {
    pub(super) fn load(layers: Vec<Vec<Raw>>) -> Result<Self, Vec<Json>> {
        const MOST_SHOWN: usize = 20;
        let mut inspection = Loader::of_layers(layers).inspect();
        let findings = check(&mut inspection, &|| false).unwrap_or_default();
        let errors = findings.iter().filter(|finding| finding.severity() == Severity::Error).take(MOST_SHOWN);
        let errors: Vec<_> = errors.map(|error| with_source(error, &inspection.sources)).collect();
        let dead = findings.iter().filter(|own| is_fatal(own)).filter_map(|own| Some(own.rule()?.to_owned())).collect();
        match inspection.rulebook.clone() {
            Some(rulebook) if errors.is_empty() => {
                Ok(Self { rulebook, inspection, findings, dead, rows: OnceCell::new() })
            }
            _ => Err(errors),
        }
    }

    pub(super) fn program(&self) -> &Program {
        &self.rulebook.program
    }

    pub(super) fn rule(&self, id: &str) -> Result<&Rule, Error> {
        Ok(&self.program().rules[self.program().find_rule(id).map_err(Error::new)?])
    }

    pub(super) fn line_of(&self, rule: &Rule, id: Option<&str>) -> Option<LineRef> {
        let (program, id) = (self.program(), id?);
        let mut lines =
            with_groups(rule.decks().collect(), program).into_iter().flat_map(|deck| program.lines_in(deck));
        lines.find(|at| *program.line(*at).id == *id)
    }

    /// Where a rule is written, or that line of it.
    pub(super) fn place_of(&self, rule: &Rule, line: Option<LineRef>) -> Json {
        let (program, Inspection { map, sources, .. }) = (self.program(), &self.inspection);
        let site = line.and_then(|line| program.all_lines().zip(&map.lines).find(|(at, _)| *at == line));
        let words = site.map(|(_, site)| site.text.as_ref().map_or(site.whole, |(_, place)| *place));
        match words.and_then(|place| Some((sources.get(place.file as usize)?, place.start))) {
            Some((source, start)) => json!({ "file": source.name, "line": source.line_number(start as usize) }),
            None => json!({ "file": program.files[rule.file as usize], "line": rule.line }),
        }
    }

    /// The kind that a character is declared to be of.
    pub(super) fn kind_of(&self, who: &Name) -> Option<&Name> {
        self.program().characters.get(self.program().vocabulary.character_index(who)?)?.kind.as_ref()
    }

    /// Whether it is dialogue that its writer gave an id.
    pub(super) fn has_own_id(&self, id: &str) -> bool {
        let rule = self.rule(id).ok().filter(|rule| rule.is_dialogue());
        rule.and_then(|rule| self.inspection.map.rules.get(rule.number.index()))
            .is_some_and(|site| site.head != site.whole)
    }

    /// The first thing that it says, or else that it does.
    pub(super) fn words_of(&self, rule: &Rule) -> Option<String> {
        let said = lines_of(rule, self.program()).find_map(|line| line.text.as_ref());
        said.map(ToString::to_string).or_else(|| deeds_of(&rule.effects))
    }

    pub(super) fn findings_in(&self, rule: &Rule) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().filter(|finding| finding.rule() == Some(rule.id.as_str()))
    }

    pub(super) fn is_dead(&self, rule: &Rule) -> bool {
        is_switched_off(rule) || self.dead.contains(rule.id.as_str())
    }

    pub(super) fn card(&self, rule: &Rule) -> Json {
        let kind = match &rule.reaction {
            None => "dialogue",
            Some(own) if own.is_task => "task",
            Some(own) if own.influence.is_some() => "influence",
            Some(own) if own.is_norm => "norm",
            Some(_) => "feeling",
        };
        let has_follow_ups = effects_of(rule, self.program()).any(|effects| !effects.then.is_empty());
        json!({
            "id": rule.id,
            "kind": kind,
            "file": self.program().files[rule.file as usize],
            "line": rule.line,
            "on": rule.on,
            "who": rule.who,
            "words": self.words_of(rule),
            "is_dead": self.is_dead(rule),
            "is_conversation": rule.is_dialogue() && (is_conversation(rule) || rule.steps.len() > 1 || has_follow_ups),
        })
    }

    /// With its source, and what `check` has found there.
    pub(super) fn whole_card(&self, rule: &Rule) -> Json {
        const MOST_LINES: usize = 60;
        let mut card = self.card(rule);
        if let Some(place) = self.inspection.map.rules.get(rule.number.index()).map(|site| site.whole)
            && let Some(source) = self.inspection.sources.get(place.file as usize)
        {
            let length = source.text.get(place.range()).unwrap_or_default().trim_end().lines().count();
            let last = source.line_number(place.start as usize) + length.saturating_sub(1);
            card["source"] = excerpt(source, rule.line as usize, last.min(rule.line as usize + MOST_LINES));
        }
        card["findings"] = json!(self.findings_in(rule).collect::<Vec<_>>());
        card
    }

    fn rows_of(&self, rule: &Rule) -> Vec<SearchRow> {
        let names: Vec<_> = [&rule.id].into_iter().chain(&rule.on).chain(&rule.who).map(Name::folded).collect();
        let row = |line: Option<(Box<str>, String)>, words: &str| SearchRow {
            rule: rule.number,
            line,
            haystack: format!("{} {}", names.join(" "), fold(words)),
        };
        let of_lines = lines_of(rule, self.program()).filter_map(|line| {
            let parts = [line.text.as_ref().map(ToString::to_string), deeds_of(&line.options().effects)];
            let words = parts.into_iter().flatten().reduce(|said, done| format!("{said} {done}"))?;
            Some(row(Some((line.id.clone(), words.clone())), &words))
        });
        let (mut rows, deeds): (Vec<_>, _) = (of_lines.collect(), deeds_of(&rule.effects));
        if rows.is_empty() || deeds.is_some() {
            rows.push(row(None, &deeds.unwrap_or_default()));
        }
        rows
    }

    /// What has every word of the text. The packs' rules come last.
    pub(super) fn search(&self, text: &str) -> Json {
        const MOST_FOUND: usize = 40;
        let program = self.program();
        let rows = self.rows.get_or_init(|| {
            let mut rules: Vec<_> = program.rules.iter().collect();
            rules.sort_by_key(|rule| !is_own(rule, program));
            rules.into_iter().flat_map(|rule| self.rows_of(rule)).collect()
        });
        let text = fold(text);
        let words: Vec<_> = text.split_whitespace().collect();
        let found: Vec<_> = rows.iter().filter(|row| words.iter().all(|word| row.haystack.contains(word))).collect();
        let shown = found.iter().take(MOST_FOUND).map(|row| {
            let line = row.line.as_ref().map(|(id, words)| json!({ "id": id, "words": words }));
            json!({ "rule": self.card(&program.rules[row.rule]), "line": line })
        });
        json!({ "found": shown.collect::<Vec<_>>(), "total": found.len() })
    }
}
