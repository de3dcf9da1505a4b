//! The rules that are in force: it loads them, finds rules and lines, and shows one with its source.

use std::cell::OnceCell;

use quipwright_content::files::Raw;
use quipwright_content::source::Source;
use quipwright_content::{Diagnostic, Inspection, Loader, Rulebook, Severity};
use quipwright_lang::Error;
use quipwright_lang::facts::{Name, fold};
use quipwright_program::{Line, Program, Rule, RuleId};
use serde_json::{Value as Json, json};

use crate::prover::check::check;
use crate::rules::{is_own, is_switched_off, lines_of};

/// Rules that loaded with no errors, with their sources and what `check` found in them.
pub(super) struct LoadedRules {
    pub(super) rulebook: Rulebook,
    pub(super) inspection: Inspection,
    pub(super) findings: Vec<Diagnostic>,
    rows: OnceCell<Vec<SearchRow>>,
}

/// One thing that a search can find: a line, or a rule that has none.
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
        match inspection.rulebook.clone() {
            Some(rulebook) if errors.is_empty() => Ok(Self { rulebook, inspection, findings, rows: OnceCell::new() }),
            _ => Err(errors),
        }
    }

    pub(super) fn program(&self) -> &Program {
        &self.rulebook.program
    }

    pub(super) fn rule(&self, id: &str) -> Result<&Rule, Error> {
        Ok(&self.program().rules[self.program().find_rule(id).map_err(Error::new)?])
    }

    pub(super) fn line_of(&self, rule: &Rule, id: Option<&str>) -> Option<&Line> {
        lines_of(rule, self.program()).find(|line| Some(&*line.id) == id)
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
        said.map(ToString::to_string)
            .or_else(|| rule.effects.actions.first().map(|action| format!("[{}]", action.name)))
    }

    pub(super) fn findings_in(&self, rule: &Rule) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().filter(|finding| finding.rule() == Some(rule.id.as_str()))
    }

    pub(super) fn is_dead(&self, rule: &Rule) -> bool {
        // A finding about one of its lines starts with other words.
        let is_fatal = |finding: &Diagnostic| {
            ["never-matches", "shadowed"].contains(&finding.code()) && finding.message().starts_with('`')
        };
        is_switched_off(rule) || self.findings_in(rule).any(is_fatal)
    }

    pub(super) fn card(&self, rule: &Rule) -> Json {
        let kind = match &rule.reaction {
            None => "dialogue",
            Some(own) if own.is_task => "task",
            Some(own) if own.influence.is_some() => "influence",
            Some(own) if own.is_norm => "norm",
            Some(_) => "feeling",
        };
        json!({
            "id": rule.id,
            "kind": kind,
            "file": self.program().files[rule.file as usize],
            "line": rule.line,
            "on": rule.on,
            "who": rule.who,
            "words": self.words_of(rule),
            "is_dead": self.is_dead(rule),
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
        let row = |line: Option<(Box<str>, String)>| {
            let haystack = format!("{} {}", names.join(" "), fold(line.as_ref().map_or("", |(_, words)| words)));
            SearchRow { rule: rule.number, line, haystack }
        };
        let lines = lines_of(rule, self.program());
        let said = lines.filter_map(|line| Some((line.id.clone(), line.text.as_ref()?.to_string())));
        let rows: Vec<_> = said.map(Some).map(row).collect();
        if rows.is_empty() { vec![row(None)] } else { rows }
    }

    /// What has every word of the text. The packs' rules come last.
    pub(super) fn search(&self, text: &str) -> Json {
        const MOST_FOUND: usize = 40;
        let program = self.program();
        let rows = self.rows.get_or_init(|| {
            let mut rules: Vec<_> = program.rules.iter().filter(|rule| !rule.is_task()).collect();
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
