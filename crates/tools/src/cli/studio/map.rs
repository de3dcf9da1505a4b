//! The events of a rulebook, and what leads to and from each.

use std::collections::BTreeSet;

use quipwright_content::map::{Role, Space};
use quipwright_lang::facts::{Name, NameMap};
use quipwright_program::{Program, Rule, RuleId};
use serde_json::{Value as Json, json};

use super::controls::parts_read_by;
use super::rules::LoadedRules;
use crate::rules::{effects_of, is_own};

const RULES_ON_A_PAGE: usize = 20;
/// The kinds of event that a mind raises inside itself.
const INNER_KINDS: [&str; 7] = ["felt", "met", "unmet", "appraised", "progress", "belief", "after_any_event"];

/// Which part of the map to show.
#[derive(serde::Deserialize)]
pub(super) struct MapView {
    event: String,
    page: usize,
    /// Turns to the page that has this rule.
    rule: Option<String>,
    /// Leaves out the answers that are not for this character.
    who: Option<String>,
}

/// The rules on either side of one event.
#[derive(Default)]
struct EventNode {
    /// The rules that are `on` it.
    rules: Vec<RuleId>,
    /// The rules that raise it.
    sources: Vec<RuleId>,
    is_listed: bool,
}

/// Every event that the rules declare, answer or raise.
pub(super) struct EventGraph(NameMap<EventNode>);

/// The events that a rule can raise, each with the key that does.
fn leads(rule: &Rule, program: &Program) -> Vec<(Name, &'static str)> {
    let (minds, mut leads, mut inner) = (program.minds(), Vec::new(), Vec::new());
    for effects in effects_of(rule, program) {
        leads.extend(effects.then.iter().map(|then| (then.on.clone(), "then")));
        if let (Some(mind_effects), Some(minds)) = (&effects.mind_effects, &program.minds) {
            leads.extend(mind_effects.means.iter().map(|(event, _)| (event.clone(), "means")));
            inner.extend(mind_effects.feel.iter().map(|(emotion, _)| (minds.emotions[*emotion].felt.clone(), "feel")));
            if !mind_effects.appraise.is_empty() {
                inner.push((minds.terms.appraised.clone(), "appraise"));
            }
        }
    }
    if let Some(reaction) = &rule.reaction {
        let options = reaction.suggest.iter().filter(|option| !minds.is_nothing(&option.event));
        leads.extend(options.map(|option| (option.event.clone(), "suggest")));
        for name in reaction.expect.iter().map(|expected| &expected.event) {
            let events = [format!("met.{name}"), format!("unmet.{}", name.kind())];
            inner.extend(events.map(|event| (event.as_str().into(), "expect")));
        }
    }
    // An inner event that nothing heeds is no loose end.
    inner.retain(|(event, _)| event.has_kind_in(&minds.reacted_to) || event.has_kind_in(&minds.spoken_about));
    leads.append(&mut inner);
    leads.sort_by(|left, right| left.0.folded().cmp(right.0.folded()));
    leads.dedup_by(|later, earlier| later.0 == earlier.0);
    leads
}

/// With minds, a rule on `greet` also answers `greet.wave`.
fn with_kinds(event: &Name, program: &Program) -> Vec<Name> {
    event.with_kinds().take(if program.minds.is_some() { usize::MAX } else { 1 }).cloned().collect()
}

impl EventGraph {
    pub(super) fn of(loaded: &LoadedRules) -> Self {
        let (program, mut nodes) = (loaded.program(), NameMap::<EventNode>::default());
        let uses = &loaded.inspection.map.uses;
        for used in uses.iter().filter(|used| used.role == Role::Declared(Space::Events, "an event")) {
            nodes.entry(used.name.clone()).or_default().is_listed |= !loaded.inspection.is_in_pack(used.place);
        }
        for rule in program.rules.iter().filter(|rule| rule.influence().is_none()) {
            for event in &rule.on {
                nodes.entry(event.clone()).or_default().rules.push(rule.number);
            }
        }
        for rule in program.rules.iter() {
            for (event, _) in leads(rule, program) {
                nodes.entry(event.clone()).or_default();
                for name in with_kinds(&event, program) {
                    if let Some(node) = nodes.get_mut(&name)
                        && node.sources.last() != Some(&rule.number)
                    {
                        node.sources.push(rule.number);
                    }
                }
            }
        }
        Self(nodes)
    }

    /// Those that the game is likeliest to raise come first.
    pub(super) fn list(&self, program: &Program) -> Vec<Json> {
        let mut events: Vec<_> = self.0.iter().collect();
        let has_own = |node: &EventNode| node.rules.iter().any(|rule| is_own(&program.rules[*rule], program));
        events.sort_by_cached_key(|(name, node)| {
            (!node.is_listed, !has_own(node), !node.sources.is_empty(), name.folded())
        });
        let event = |(name, node): (&Name, &EventNode)| {
            let answering = self.answering(name, program);
            let is_spoken = node.rules.iter().any(|rule| program.rules[*rule].is_dialogue());
            let is_felt = answering.iter().any(|rule| program.rules[*rule].reaction.is_some());
            let is_of_minds = program.minds.is_some() && INNER_KINDS.contains(&name.kind().folded());
            let is_between_packs = !node.sources.is_empty() && !has_own(node) && answering.len() == node.rules.len();
            json!({
                "name": name,
                "rules": answering.len(),
                "is_spoken": is_spoken,
                "is_felt": is_felt,
                "is_listed": node.is_listed,
                "is_inner": !node.is_listed && (is_of_minds || is_between_packs),
                "reads": parts_read_by(node.rules.iter().map(|rule| &program.rules[*rule]), program),
            })
        };
        events.into_iter().map(event).collect()
    }

    /// Each event that calls for a line, with the dialogue that is `on` it.
    pub(super) fn spoken<'b>(&self, program: &'b Program) -> Vec<(&Name, Vec<&'b Rule>)> {
        let with_rules = self.0.iter().filter_map(|(name, node)| {
            let rules = node.rules.iter().map(|rule| &program.rules[*rule]);
            let dialogue: Vec<_> = rules.filter(|rule| rule.is_dialogue()).collect();
            let is_asked = |rule: &RuleId| leads(&program.rules[*rule], program).contains(&(name.clone(), "then"));
            let is_unanswered =
                || self.answering(name, program).is_empty() && (node.is_listed || node.sources.iter().any(is_asked));
            (!dialogue.is_empty() || is_unanswered()).then_some((name, dialogue))
        });
        let mut events: Vec<_> = with_rules.collect();
        events.sort_by_key(|(name, _)| name.folded());
        events
    }

    pub(super) fn answering(&self, event: &Name, program: &Program) -> Vec<RuleId> {
        let nodes = with_kinds(event, program).into_iter().filter_map(|name| self.0.get(&name));
        Vec::from_iter(nodes.flat_map(|node| &node.rules).copied().collect::<BTreeSet<_>>())
    }

    /// One page of the rules on each side of an event, with the dead ones first.
    pub(super) fn around(&self, loaded: &LoadedRules, view: &MapView, played: impl Fn(&str) -> bool) -> Json {
        let (program, event) = (loaded.program(), Name::from(view.event.as_str()));
        let card = |number: RuleId| {
            let rule = &program.rules[number];
            let mut card = loaded.card(rule);
            card["has_played"] = (rule.is_task() || played(rule.id.as_str())).into();
            card["findings"] = json!(loaded.findings_in(rule).collect::<Vec<_>>());
            card
        };
        let mut answering = self.answering(&event, program);
        if let Some(who) = view.who.as_deref().map(Name::from) {
            answering.retain(|rule| program.rules[*rule].is_for(Some(&who), loaded.kind_of(&who)));
        }
        answering.sort_by_cached_key(|rule| !loaded.is_dead(&program.rules[*rule]));
        let wanted = answering.iter().position(|rule| Some(program.rules[*rule].id.as_str()) == view.rule.as_deref());
        let page = wanted.map_or(view.page, |position| position / RULES_ON_A_PAGE);
        let first = page.saturating_mul(RULES_ON_A_PAGE);
        let after = answering.iter().skip(first).take(RULES_ON_A_PAGE).map(|number| {
            let lead = |(event, key): (Name, _)| json!({ "rules": self.answering(&event, program).len(), "event": event, "key": key });
            let leads: Vec<_> = leads(&program.rules[*number], program).into_iter().take(RULES_ON_A_PAGE).map(lead).collect();
            json!({ "rule": card(*number), "leads": leads })
        });
        let sources = self.0.get(&event).map_or(&[][..], |node| &node.sources);
        let before = sources.iter().skip(first).take(RULES_ON_A_PAGE).map(|number| json!({ "rule": card(*number) }));
        json!({
            "event": event,
            "before": before.collect::<Vec<_>>(),
            "after": after.collect::<Vec<_>>(),
            "counts": [sources.len(), answering.len()],
            "page": page,
            "pages": sources.len().max(answering.len()).div_ceil(RULES_ON_A_PAGE),
        })
    }
}
