//! Reads how a goal's plans are chosen among, and the soft goals that learners judge by.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value, ValueRef, did_you_mean};
use quipwright_lang::{Expr, Mention, limits, parse_expression};
use quipwright_program::mind::agency::{ChoiceMethod, Goal, GoalKind, Measure, Way, WayId};

use super::fields::Fields;
use super::{Reader, conditions, expressions, tasks, values};
use crate::forms::keys;
use crate::packs;
use crate::yaml::Node;

/// Reads `choose` and `context`, or for a soft goal the keys that say how it is measured.
pub(super) fn read_plan_choice(reader: &mut Reader, goal: &mut Goal, fields: &Fields<'_>) {
    if goal.kind == GoalKind::Soft {
        fields.refuse_all(&keys::NOT_FOR_SOFT, "is not for a soft goal, which is only measured", &mut reader.report);
        goal.measure = read_measure(reader, fields);
        return;
    }
    fields.refuse_all(&keys::SOFT_ONLY, "is for a goal with `kind: soft`", &mut reader.report);
    goal.way = fields.get(keys::CHOOSE).and_then(|node| read_way(reader, node));
    if fields.first_of(&[keys::PERFORM, keys::PLANS]).is_none() {
        fields.refuse(keys::CHOOSE, "is among a goal's `perform` or `plans`, and this has neither", &mut reader.report);
    }
    goal.horizon = read_horizon(reader, goal, fields);
    for node in conditions::expression_items(reader, fields.get(keys::CONTEXT)) {
        goal.context
            .extend(expressions::parse(reader, node, keys::CONTEXT.quoted, parse_expression).map(Compiled::from));
    }
    // Two plans with the same steps are still learned about apart.
    for at in 1..goal.methods.len() {
        if goal.methods[..at].iter().any(|earlier| earlier.label == goal.methods[at].label) {
            goal.methods[at].label = reader.intern(&format!("{}~{}", goal.methods[at].label, at + 1));
        }
    }
}

fn read_horizon(reader: &mut Reader, goal: &Goal, fields: &Fields<'_>) -> Option<Compiled<Expr>> {
    let node = fields.get(keys::HORIZON)?;
    let are_actions = goal.methods.iter().flat_map(|plan| &plan.steps).all(|call| reader.tasks.is_action(call.goal));
    if fields.get(keys::PERFORM).is_none() || fields.get(keys::PLANS).is_some() || !are_actions {
        fields.refuse(keys::HORIZON, "counts rounds of a `perform` that lists only actions", &mut reader.report);
    } else if matches!(goal.way, Some(ChoiceMethod::Way(_))) {
        fields.refuse(keys::HORIZON, "is for the tree, and this goal has another way to `choose`", &mut reader.report);
    }
    let horizon = values::read_amount(reader, node, keys::HORIZON.quoted)?;
    let is_fit = |rounds: f64| rounds.fract() == 0.0 && (1.0..=limits::PLAN_STEPS as f64).contains(&rounds);
    if horizon.constant().and_then(Value::as_number).is_some_and(|rounds| !is_fit(rounds)) {
        reader.error(
            "bad-value",
            node,
            format!("`horizon` is a whole number of rounds, from 1 to {}", limits::PLAN_STEPS),
        );
    }
    Some(horizon.into())
}

const PARTS_OF_A_WAY: [&str; 5] = ["score", "floor", "group", "chance", "learns"];

/// Any way but the tree is a few facts that are named after it.
fn read_way(reader: &mut Reader, node: Node<'_>) -> Option<ChoiceMethod> {
    let name = node.expect_name("a way of choosing", &mut reader.report)?;
    if node.is_word("tree") {
        return Some(ChoiceMethod::Tree);
    }
    let [score, floor, group, chance, learns] =
        PARTS_OF_A_WAY.map(|part| reader.intern(&format!("choose.{name}.{part}")));
    if !reader.declared.contains(&score) {
        report_unknown_way(reader, name, node);
        return None;
    }
    report_misspelt_part(reader, name, node);
    let learns = reader.contents.vocabulary.default_of(&learns).is_some_and(ValueRef::is_true);
    let [group, chance] = [group, chance].map(|fact| if reader.declared.contains(&fact) { Some(fact) } else { None });
    let ways = &mut tasks::agency_mut(reader)?.ways;
    let known = ways.iter().position(|way| way.score == score).unwrap_or(ways.len());
    if known == ways.len() {
        let (reads_influence, reads_misfit, reads_quality, reads_step) = Default::default();
        ways.push(Way {
            score,
            floor,
            group,
            chance,
            learns,
            reads_influence,
            reads_misfit,
            reads_quality,
            reads_step,
        });
    }
    Some(ChoiceMethod::Way(WayId::new(known)))
}

fn report_misspelt_part(reader: &mut Reader, way: &str, node: Node<'_>) {
    let prefix = format!("choose.{way}.");
    let misspelt = (reader.declared.iter())
        .filter_map(|(fact, _)| fact.as_str().strip_prefix(&prefix))
        .filter(|part| !PARTS_OF_A_WAY.contains(part))
        .find_map(|part| Some((part.to_owned(), did_you_mean(part, PARTS_OF_A_WAY)?)));
    let Some((part, hint)) = misspelt else { return };
    reader.warning("unknown-fact", node, format!("this way of choosing does not read `{prefix}{part}`")).hint(hint);
}

fn report_unknown_way(reader: &mut Reader, name: &str, node: Node<'_>) {
    if reader.files.is_incomplete() {
        return;
    }
    let declared = reader.declared.iter().map(|(fact, _)| fact.as_str());
    let own = declared.filter_map(|fact| fact.strip_prefix("choose.")?.strip_suffix(".score"));
    let hint = did_you_mean(name, own.chain(packs::ways()).chain(["tree"]))
        .unwrap_or_else(|| format!("for a way of your own, declare the fact `choose.{name}.score`"));
    reader.error("bad-value", node, format!("there is no way of choosing called `{name}`")).hint(hint);
}

fn read_measure(reader: &mut Reader, fields: &Fields<'_>) -> Option<Measure> {
    let errors = reader.report.errors();
    let level = fields.get(keys::LEVEL).and_then(|node| read_level_fact(reader, node));
    let declared = level.as_ref().and_then(|level| reader.contents.vocabulary.declaration(level)?.range);
    let range = fields.range(keys::RANGE, &mut reader.report).or(declared);
    let range = range.filter(|(low, high)| low < high && (high - low).is_finite());
    if let (Some(level), Some(node)) = (&level, fields.get(keys::LEVEL))
        && reader.contents.vocabulary.declaration(level).is_none()
        && reader.report.errors() == errors
        && let Some(hint) = suggest_own_fact(reader, level)
    {
        reader.warning("unknown-fact", node, format!("`{}` is not a declared fact", node.written())).hint(hint);
    }
    if (level.is_none() || range.is_none()) && reader.report.errors() == errors {
        let message = "a soft goal has a `level`, which is a fact, and the `range` that it runs over";
        reader.error("missing-key", fields.node, message);
    }
    let ((low, high), sides) = (range?, [("more", false), ("less", true)]);
    let is_less_better = fields.one_of(keys::BETTER, &sides, &mut reader.report) == Some(true);
    let (best, third) = (if is_less_better { low } else { high }, (high - low) / 3.0);
    Some(Measure {
        level: level?,
        range: (low, high),
        ideal: values::read_amount_or(reader, fields.get(keys::IDEAL), keys::IDEAL.quoted, best).into(),
        is_less_better,
        middle: fields.range(keys::MIDDLE, &mut reader.report).unwrap_or((low + third, high - third)),
        reads_reward: false,
    })
}

/// Offers the nearest name that the project itself declares, and not a pack.
fn suggest_own_fact(reader: &Reader, name: &Name) -> Option<String> {
    let own = reader.declared.iter().filter(|(_, place)| !reader.files.is_in_pack(*place));
    did_you_mean(name.as_str(), own.map(|(name, _)| name.as_str()))
}

pub(super) fn read_level_fact(reader: &mut Reader, level: Node<'_>) -> Option<Name> {
    let fact = expressions::read_fact(reader, level, keys::LEVEL.quoted, Mention::Read)?;
    if !fact.is_plain() || fact.name.is_world_fact() {
        reader.error("bad-value", level, "a `level` is one of the character's own facts, with no arguments");
    }
    Some(fact.name)
}
