//! Writes rules, scored so that the same ones win.

use std::fmt::Write;

use quipwright_content::report::Report;
use quipwright_content::yaml::{double_quoted, name_scalar, scalar};
use quipwright_lang::facts::{Name, fold, parse_number};
use quipwright_lang::{limits, quote, reserved_because};

use super::criteria::ConditionWriter;
use super::naming::{Naming, fact_name};
use super::script::{CONCEPT_WEIGHT, Context, Rule, Script, number};
use super::yaml::{round_off, seconds, weighted, write_list};

/// Every score is this much below Valve's, which spares each rule a `bonus` for its concept.
const SCORE_OFFSET: f64 = CONCEPT_WEIGHT - 1.0;

/// A condition, and its weight unless that is the one it has by name.
type WeightedCondition = (String, Option<f64>);

/// A rule's criteria, sorted under the keys that they become, with what they score.
#[derive(Default)]
struct RuleConditions {
    on: Vec<String>,
    who: Vec<String>,
    when: Vec<WeightedCondition>,
    prefer: Vec<WeightedCondition>,
    /// What `on`, `who` and `when` score here, and in Valve's system.
    our_score: f64,
    their_score: f64,
    /// The optional criteria that add to the score.
    helpers: Vec<String>,
}

/// Writes rules, and reports each place where the meaning cannot be kept.
pub(super) struct RuleWriter<'a> {
    pub(super) script: &'a Script,
    pub(super) naming: &'a Naming,
    pub(super) report: &'a mut Report,
    pub(super) is_old_engine: bool,
    pub(super) criteria: ConditionWriter<'a>,
}

impl RuleWriter<'_> {
    /// `say_keys` is the YAML of its lines.
    pub(super) fn rule(&mut self, index: usize, say_keys: &str) -> String {
        let rule = &self.script.rules[index];
        let RuleConditions { on, who, when, prefer, our_score, their_score, .. } = self.conditions(rule);
        let mut yaml = format!("  - id: {}\n", name_scalar(&self.naming.rules[index]));
        if on.is_empty() {
            yaml += "    allow: missing-on\n";
        }
        write_list(&mut yaml, "on", &on);
        write_list(&mut yaml, "who", &who);
        let (plain, mut when): (Vec<_>, Vec<_>) = when.into_iter().partition(|(_, weight)| weight.is_none());
        let joined = plain.into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(" and ");
        if !joined.is_empty() {
            when.insert(0, (joined, None));
        }
        for (key, items) in [("when", when), ("prefer", prefer)] {
            let items: Vec<_> = items.iter().map(|(condition, weight)| weighted(condition, *weight)).collect();
            write_list(&mut yaml, key, &items);
        }
        let bonus = round_off(rule.forced_weight.unwrap_or(their_score) - SCORE_OFFSET - our_score);
        if bonus != 0.0 {
            let comment = rule.forced_weight.map_or(String::new(), |weight| format!(" # forceweight {weight}"));
            _ = writeln!(yaml, "    bonus: {bonus}{comment}");
        }
        format!("{yaml}{}{say_keys}{}\n", self.repetition_keys(rule), self.effect_keys(rule))
    }

    fn conditions(&mut self, rule: &Rule) -> RuleConditions {
        let mut matching = RuleConditions::default();
        for index in &rule.criteria {
            self.add_criterion(*index, &mut matching);
        }
        let mut scorers = rule.criteria.iter().flat_map(|index| self.script.scoring_members(*index));
        let has_concept = scorers.any(|(member, _)| self.script.criteria[member].has_key("concept"));
        if self.script.is_new_engine && !self.is_old_engine && !has_concept {
            let message =
                format!("`{}` has no concept, so Valve's engine never finds it; it gets `when: false`", rule.name);
            self.report.warning("changed", rule.place, message);
            matching.when.push(("false".to_owned(), Some(0.0)));
        } else if matching.their_score <= 0.0 {
            // Valve's winner needs a score above zero, which only an optional criterion can give.
            let helps = if matching.helpers.is_empty() { "false".to_owned() } else { matching.helpers.join(" or ") };
            matching.when.push((helps, Some(0.0)));
        }
        if rule.forced_weight.is_some() {
            matching.prefer.clear();
        }
        matching
    }

    fn add_criterion(&mut self, index: usize, matching: &mut RuleConditions) {
        let (criterion, scorers, fixed) =
            (&self.script.criteria[index], self.script.scoring_members(index), self.script.fixed_score(index));
        if criterion.is_required {
            matching.their_score += fixed.unwrap_or(0.0);
            for (key, names) in [("concept", &mut matching.on), ("who", &mut matching.who)] {
                let is_usable = |value: &&str| {
                    key == "concept" || (reserved_because(&Name::from(*value)).is_none() && !value.starts_with('$'))
                };
                let value_of = |member: usize| self.script.criteria[member].required_value(key).filter(is_usable);
                let values: Option<Vec<_>> = scorers.iter().map(|(member, _)| value_of(*member)).collect();
                if let Some(values) = values.filter(|values| !values.is_empty() && names.is_empty() && fixed.is_some())
                {
                    names.extend(values.into_iter().map(|name| name_scalar(name).into_owned()));
                    matching.our_score += 1.0;
                    return;
                }
            }
            matching.our_score += fixed.unwrap_or(0.0);
            matching.when.push(self.item(index, fixed.unwrap_or(0.0)));
        }
        let optional = match fixed {
            Some(_) if criterion.is_required => Vec::new(),
            Some(score) => vec![(index, score)],
            None => scorers,
        };
        for (index, score) in optional.into_iter().filter(|(_, score)| *score != 0.0) {
            let item = self.item(index, score);
            if score > 0.0 {
                matching.helpers.push(item.0.clone());
            }
            matching.prefer.push(item);
        }
    }

    fn item(&mut self, index: usize, score: f64) -> WeightedCondition {
        let condition = self.criteria.reference(index);
        let is_one_term = !condition.contains(" and ") && !condition.contains(" or ");
        let own =
            if self.naming.criteria[index].is_some() { self.script.fixed_score(index).unwrap_or(0.0) } else { 1.0 };
        (condition, (score != own || !is_one_term).then_some(score))
    }

    fn repetition_keys(&mut self, rule: &Rule) -> String {
        let options =
            || rule.groups.iter().flat_map(|group| &self.script.groups[*group].entries).map(|entry| &entry.options);
        let rest = options().find_map(|options| options.respeak_delay).map_or(0.0, |(low, high)| (low + high) / 2.0);
        if rule.matches_once {
            "    once: true\n    per: world\n".to_owned()
        } else if options().any(|options| options.speaks_once) {
            let message = "`speakonce` barred the whole concept; `once` bars this rule alone";
            self.report.warning("changed", rule.place, message);
            "    once: true\n".to_owned()
        } else if rest > 0.0 {
            let message = "`respeakdelay` rested the whole concept; `cooldown` rests this rule alone";
            self.report.warning("changed", rule.place, message);
            format!("    cooldown: {}\n", seconds(rest))
        } else {
            String::new()
        }
    }

    fn effect_keys(&mut self, rule: &Rule) -> String {
        if rule.groups.is_empty() && !rule.contexts.is_empty() {
            let message = format!("`{}` has no response, so Valve never applies its contexts", rule.name);
            self.report.warning("dropped", rule.place, message);
            return String::new();
        }
        let (mut effects, mut script) = (Vec::new(), Vec::new());
        for Context { key, value, seconds: lasts } in &rule.contexts {
            let fact = fact_name(key);
            if ["on", "who", "from", "randomnum"].contains(&&*fold(&fact)) {
                let message = format!("`{key}` comes with each query, so it cannot be remembered");
                self.report.warning("dropped", rule.place, message);
                continue;
            }
            if !key.starts_with('$') && fact.starts_with("world.") {
                let message =
                    format!("`{key}` was kept on the speaker but tested as the world's; it is now kept on the world");
                self.report.warning("changed", rule.place, message);
            }
            let amount = |sign: &str| {
                value.strip_prefix(sign).filter(|amount| !amount.is_empty()).map(|amount| number(amount).trunc())
            };
            let old = format!("(get({}) ?? 0.0).int()", quote(&fact));
            let computed = value.starts_with('!').then(|| format!("if {old} == 0 {{ 1 }} else {{ 0 }}"));
            let computed = computed
                .or(amount("**").map(|by| format!("{old} * {by}")))
                .or(amount("/=").map(|by| format!("({old} / {by}).int()")));
            if let Some(computed) = computed {
                let seconds = round_off(lasts.min(limits::DURATION_SECONDS));
                let lasts = if *lasts > 0.0 { format!(", {seconds}") } else { String::new() };
                script.push(format!("set({}, {computed}{lasts});", quote(&fact)));
                continue;
            }
            let change = amount("++").map(|by| format!("+= {by}")).or(amount("--").map(|by| format!("-= {by}")));
            let change = change.unwrap_or_else(|| {
                format!("= {}", parse_number(value).map_or_else(|| self.naming.text(value), |value| value.to_string()))
            });
            let lasts = if *lasts > 0.0 { format!(" for {}", seconds(*lasts)) } else { String::new() };
            effects.push(scalar(&format!("{fact} {change}{lasts}"), false).into_owned());
        }
        let mut yaml = String::new();
        write_list(&mut yaml, "remember", &effects);
        if !script.is_empty() {
            _ = writeln!(yaml, "    script: {}", double_quoted(&script.join(" ")));
        }
        yaml
    }
}
