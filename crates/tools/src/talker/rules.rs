//! Writes rules, scored so that the same ones win.

use std::collections::HashSet;
use std::fmt::Write;

use quipwright_content::yaml::{double_quoted, name_scalar, scalar};
use quipwright_lang::facts::{Name, fold, parse_number};
use quipwright_lang::{limits, quote, reserved_because};

use super::criteria::CONCEPT_WEIGHT;
use super::naming::fact_name;
use super::script::{Context, Rule, number};
use super::{Translator, round_off};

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

pub(super) fn write_list(yaml: &mut String, indent: &str, key: &str, items: &[String]) {
    match items {
        [] => {}
        [only] if !only.contains('\n') => _ = writeln!(yaml, "{indent}{key}: {only}"),
        _ => {
            _ = writeln!(yaml, "{indent}{key}:");
            for item in items {
                _ = writeln!(yaml, "{indent}  - {}", item.trim_end().replace('\n', &format!("\n{indent}    ")));
            }
        }
    }
}

fn write_item((condition, weight): &WeightedCondition) -> String {
    match weight {
        None => scalar(condition, false).into_owned(),
        Some(weight) => format!("{{if: {}, weight: {}}}", scalar(condition, true), round_off(*weight)),
    }
}

impl Translator<'_> {
    pub(super) fn rule(&mut self, index: usize, is_shared: &[bool]) -> String {
        let rule = &self.script.rules[index];
        let RuleConditions { on, who, when, prefer, our_score, their_score, .. } = self.conditions(rule);
        let mut yaml = format!("  - id: {}\n", name_scalar(&self.naming.rules[index]));
        if on.is_empty() {
            yaml += "    allow: missing-on\n";
        }
        for (key, names) in [("on", on), ("who", who)] {
            write_list(
                &mut yaml,
                "    ",
                key,
                &names.iter().map(|name| name_scalar(name).into_owned()).collect::<Vec<_>>(),
            );
        }
        let (plain, weighted): (Vec<_>, Vec<_>) = when.into_iter().partition(|(_, weight)| weight.is_none());
        let joined = plain.into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(" and ");
        let when = (!joined.is_empty()).then_some((joined, None)).into_iter().chain(weighted);
        write_list(&mut yaml, "    ", "when", &when.map(|item| write_item(&item)).collect::<Vec<_>>());
        write_list(&mut yaml, "    ", "prefer", &prefer.iter().map(write_item).collect::<Vec<_>>());
        let bonus = round_off(rule.forced_weight.unwrap_or(their_score) - SCORE_OFFSET - our_score);
        if bonus != 0.0 {
            _ = writeln!(
                yaml,
                "    bonus: {bonus}{}",
                rule.forced_weight.map_or(String::new(), |weight| format!(" # forceweight {weight}"))
            );
        }
        yaml += &self.repetition_keys(rule);
        yaml += &self.say_keys(rule, is_shared);
        yaml += &self.effect_keys(rule);
        yaml + "\n"
    }

    fn conditions(&mut self, rule: &Rule) -> RuleConditions {
        let mut matching = RuleConditions::default();
        for index in &rule.criteria {
            self.add_criterion(*index, &mut matching);
        }
        let has_concept = |index: &usize| {
            self.scoring_members(*index).iter().any(|(member, _)| self.script.criteria[*member].has_key("concept"))
        };
        if self.script.is_new_engine && !self.is_old_engine && !rule.criteria.iter().any(has_concept) {
            self.changed(
                rule.place,
                format!("`{}` has no concept, so Valve's engine never finds it; it gets `when: false`", rule.name),
            );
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
            (&self.script.criteria[index], self.scoring_members(index), self.fixed_score(index));
        if criterion.is_required {
            matching.their_score += fixed.unwrap_or(0.0);
            for (key, names) in [("concept", &mut matching.on), ("who", &mut matching.who)] {
                let is_usable = |value: &&str| {
                    key == "concept" || (reserved_because(&Name::from(*value)).is_none() && !value.starts_with('$'))
                };
                let values = scorers.iter().map(|(member, _)| {
                    self.script.criteria[*member].required_value(key).filter(is_usable).map(str::to_owned)
                });
                if let Some(values) = values
                    .collect::<Option<Vec<_>>>()
                    .filter(|values| !values.is_empty() && names.is_empty() && fixed.is_some())
                {
                    *names = values;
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
        let condition = self.reference(index);
        let is_one_term = !condition.contains(" and ") && !condition.contains(" or ");
        let own = if self.naming.criteria[index].is_some() { self.fixed_score(index).unwrap_or(0.0) } else { 1.0 };
        (condition, (score != own || !is_one_term).then_some(score))
    }

    fn repetition_keys(&mut self, rule: &Rule) -> String {
        let options =
            || rule.groups.iter().flat_map(|group| &self.script.groups[*group].entries).map(|entry| &entry.options);
        let rest = options()
            .find_map(|options| options.respeak_delay)
            .map(|(low, high)| (low + high) / 2.0)
            .filter(|rest| *rest > 0.0);
        if rule.matches_once {
            "    once: true\n    per: world\n".to_owned()
        } else if options().any(|options| options.speaks_once) {
            self.changed(rule.place, "`speakonce` barred the whole concept; `once` bars this rule alone");
            "    once: true\n".to_owned()
        } else if let Some(rest) = rest {
            self.changed(rule.place, "`respeakdelay` rested the whole concept; `cooldown` rests this rule alone");
            format!("    cooldown: {}\n", seconds(rest))
        } else {
            String::new()
        }
    }

    fn effect_keys(&mut self, rule: &Rule) -> String {
        if rule.groups.is_empty() && !rule.contexts.is_empty() {
            self.dropped(rule.place, format!("`{}` has no response, so Valve never applies its contexts", rule.name));
            return String::new();
        }
        let (mut effects, mut script) = (Vec::new(), Vec::new());
        for Context { key, value, seconds: lasts } in &rule.contexts {
            let fact = fact_name(key);
            if ["on", "who", "from", "randomnum"].contains(&&*fold(&fact)) {
                self.dropped(rule.place, format!("`{key}` comes with each query, so it cannot be remembered"));
                continue;
            }
            if !key.starts_with('$') && fact.starts_with("world.") {
                self.changed(
                    rule.place,
                    format!("`{key}` was kept on the speaker but tested as the world's; it is now kept on the world"),
                );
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
                let lasts = if *lasts > 0.0 {
                    format!(", {}", round_off(lasts.min(limits::DURATION_SECONDS)))
                } else {
                    String::new()
                };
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
        write_list(&mut yaml, "    ", "remember", &effects);
        if !script.is_empty() {
            _ = writeln!(yaml, "    script: {}", double_quoted(&script.join(" ")));
        }
        yaml
    }

    pub(super) fn answered_concepts(&self) -> impl Iterator<Item = &str> {
        let scorers =
            self.script.rules.iter().flat_map(|rule| &rule.criteria).flat_map(|index| self.scoring_members(*index));
        scorers.filter_map(|(index, _)| self.script.criteria[index].required_value("concept"))
    }

    pub(super) fn report_unanswered_follow_ups(&mut self) {
        let mut known: HashSet<_> = self.answered_concepts().map(|concept| fold(concept).into_owned()).collect();
        for then in self.script.follow_ups().filter(|then| known.insert(fold(&then.concept).into_owned())) {
            self.report.warning("dangling-follow-up", then.place, format!("no rule answers `{}`", then.concept));
        }
    }
}

pub(super) fn seconds(seconds: f64) -> String {
    format!("{}s", round_off(seconds.clamp(0.0, limits::DURATION_SECONDS)))
}
