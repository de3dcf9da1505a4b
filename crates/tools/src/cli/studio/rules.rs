//! Finds rules and lines, and shows one with its source.

use quipwright_content::Diagnostic;
use quipwright_lang::Error;
use quipwright_lang::facts::{Name, fold};
use quipwright_program::{Line, Rule, RuleId};
use serde_json::{Value as Json, json};

use super::project::{LoadedRules, excerpt};
use crate::prover::check::is_switched_off;
use crate::prover::reach::claims::lines_of;

/// One thing that a search can find: a line, or a rule that has none.
pub(super) struct SearchRow {
    rule: RuleId,
    /// Its id and its words.
    line: Option<(Box<str>, String)>,
    /// Those words with the rule's id, events and speakers, folded.
    haystack: String,
}

impl LoadedRules {
    pub(super) fn rule(&self, id: &str) -> Result<&Rule, Error> {
        Ok(&self.program().rules[self.program().find_rule(id).map_err(Error::new)?])
    }

    pub(super) fn line_of(&self, rule: &Rule, id: Option<&str>) -> Option<&Line> {
        lines_of(rule, self.program()).into_iter().find(|line| Some(&*line.id) == id)
    }

    /// Whether it is dialogue that its writer gave an id.
    pub(super) fn has_own_id(&self, id: &str) -> bool {
        let rule = self.rule(id).ok().filter(|rule| rule.reaction.is_none());
        rule.and_then(|rule| self.inspection.map.rules.get(rule.number.index()))
            .is_some_and(|site| site.head != site.whole)
    }

    /// The first thing that it says, or else that it does.
    pub(super) fn words_of(&self, rule: &Rule) -> Option<String> {
        let said = lines_of(rule, self.program()).into_iter().find_map(|line| line.text.as_ref());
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
        let (mut card, place) =
            (self.card(rule), self.inspection.map.rules.get(rule.number.index()).map(|site| site.whole));
        if let Some((place, source)) =
            place.and_then(|place| Some((place, self.inspection.sources.get(place.file as usize)?)))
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
        let said = lines_of(rule, self.program())
            .into_iter()
            .filter_map(|line| Some((line.id.clone(), line.text.as_ref()?.to_string())));
        let rows: Vec<_> = said.map(Some).map(row).collect();
        if rows.is_empty() { vec![row(None)] } else { rows }
    }

    /// What has every word of the text. The packs' rules come last.
    pub(super) fn search(&self, text: &str) -> Json {
        const MOST_FOUND: usize = 40;
        let program = self.program();
        let rows = self.rows.get_or_init(|| {
            let mut rules: Vec<_> = program.rules.iter().filter(|rule| !rule.is_task()).collect();
            rules.sort_by_key(|rule| rule.file >= program.first_pack);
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
