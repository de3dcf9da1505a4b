//! Reads how a goal's plans are chosen among, and the soft goals that learners judge by.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, did_you_mean};
use quipwright_lang::{Mention, parse_expression, parse_fact};
use quipwright_program::mind::agency::{ChoiceMethod, Goal, GoalKind, Measure};

use super::fields::Fields;
use super::{Reader, conditions, expressions, values};
use crate::forms::{Key, keys};
use crate::yaml::Node;

const WAYS: [(&str, ChoiceMethod); 5] = [
    ("tree", ChoiceMethod::Tree),
    ("influence", ChoiceMethod::Influence),
    ("fit", ChoiceMethod::Fit),
    ("learning", ChoiceMethod::Learning),
    ("quality", ChoiceMethod::Quality),
];
const MEASURE_KEYS: [Key; 4] = [keys::RANGE, keys::IDEAL, keys::BETTER, keys::MIDDLE];
const AIM_KEYS: [Key; 7] =
    [keys::ACHIEVE, keys::MAINTAIN, keys::FIND_OUT, keys::PERFORM, keys::PLANS, keys::ARGS, keys::CHOOSE];

/// Reads `choose` and `context`, or for a soft goal the keys that say how it is measured.
pub(super) fn read_plan_choice(reader: &mut Reader, goal: &mut Goal, fields: &Fields<'_>, body: Node<'_>) {
    if goal.kind == GoalKind::Soft {
        fields.refuse_all(&AIM_KEYS, "is not for a soft goal, which is only measured", &mut reader.report);
        goal.measure = read_measure(reader, fields, body);
        return;
    }
    fields.refuse_all(&MEASURE_KEYS, "is for a goal with `kind: soft`", &mut reader.report);
    goal.way = fields.one_of(keys::CHOOSE, &WAYS, &mut reader.report);
    if fields.first_of(&[keys::PERFORM, keys::PLANS]).is_none() {
        fields.refuse(keys::CHOOSE, "is among a goal's `perform` or `plans`, and this has neither", &mut reader.report);
    }
    let context = conditions::expression_items(reader, fields.get(keys::CONTEXT));
    goal.context = context
        .filter_map(|node| expressions::parse(reader, node, "`context`", parse_expression))
        .map(Compiled::from)
        .collect();
    // Two plans with the same steps are still learned about apart.
    for at in 1..goal.methods.len() {
        if goal.methods[..at].iter().any(|earlier| earlier.label == goal.methods[at].label) {
            goal.methods[at].label = reader.intern(&format!("{}~{}", goal.methods[at].label, at + 1));
        }
    }
}

fn read_measure(reader: &mut Reader, fields: &Fields<'_>, body: Node<'_>) -> Option<Measure> {
    let errors = reader.report.errors();
    let level = fields.get(keys::LEVEL).and_then(|node| read_level_fact(reader, node));
    let declared = level.as_ref().and_then(|level| reader.contents.vocabulary.declaration(level)?.range);
    let range = fields
        .range(keys::RANGE, &mut reader.report)
        .or(declared)
        .filter(|(low, high)| low < high && (high - low).is_finite());
    let facts =
        reader.declared.iter().filter(|(_, place)| !reader.files.is_in_pack(*place)).map(|(name, _)| name.as_str());
    let near = level
        .as_ref()
        .filter(|level| reader.contents.vocabulary.declaration(level).is_none())
        .and_then(|level| did_you_mean(level.as_str(), facts));
    if let Some((node, hint)) = fields.get(keys::LEVEL).zip(near)
        && reader.report.errors() == errors
    {
        reader
            .report
            .warning("unknown-fact", node.place(), format!("`{}` is not a declared fact", node.written()))
            .hint(hint);
    }
    if (level.is_none() || range.is_none()) && reader.report.errors() == errors {
        reader.report.error(
            "missing-key",
            body.place(),
            "a soft goal has a `level`, which is a fact, and the `range` that it runs over",
        );
    }
    let ((low, high), sides) = (range?, [("more", false), ("less", true)]);
    let is_less_better = fields.one_of(keys::BETTER, &sides, &mut reader.report) == Some(true);
    let third = (high - low) / 3.0;
    Some(Measure {
        level: level?,
        range: (low, high),
        ideal: values::read_amount_or(
            reader,
            fields.get(keys::IDEAL),
            "`ideal`",
            if is_less_better { low } else { high },
        )
        .into(),
        is_less_better,
        middle: fields.range(keys::MIDDLE, &mut reader.report).unwrap_or((low + third, high - third)),
        reads_reward: false,
    })
}

pub(super) fn read_level_fact(reader: &mut Reader, level: Node<'_>) -> Option<Name> {
    let fact = expressions::parse(reader, level, "`level`", |text, scope| parse_fact(text, Mention::Read, scope))?;
    if !fact.is_plain() || fact.name.is_world_fact() {
        reader.report.error(
            "bad-value",
            level.place(),
            "a `level` is one of the character's own facts, with no arguments",
        );
    }
    Some(fact.name)
}
