//! What a rule or a script proposes that a character should do.

use quipwright_core::changes::Changes;
use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::Writes;
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef};
use quipwright_lang::{ScriptedSuggestion, limits};
use quipwright_program::RuleId;
use quipwright_program::mind::Purpose;

use crate::effects::{self, MindEffect, Utility};

/// Something that a rule proposes for the character to do, with its utility.
#[derive(Clone)]
pub(crate) struct Suggestion {
    pub(super) event: Name,
    pub(super) to: Option<Name>,
    pub(super) utility: Utility,
    pub(super) delay: Nanos,
    pub(super) facts: Writes,
    pub(super) rule: RuleId,
    /// Another rule that suggested the same thing.
    pub(super) seconded_by: Option<RuleId>,
}

/// Whom a suggestion with no `to` is toward: the doer, or for the doer, the target.
pub(crate) fn usual_target(context: &EvalContext<'_>) -> Option<Name> {
    let target = || context.read(&context.program.minds().terms.to, &[]).and_then(ValueRef::text);
    context.query.from.iter().chain(target()).find(|other| Some(*other) != context.speaker).cloned()
}

/// Adds what a script suggests to its rule's changes. `option` has the event, whom it is toward as `from`, and its facts.
pub fn plan_scripted(
    context: &EvalContext<'_>,
    option: ResolvedQuery,
    given: &ScriptedSuggestion,
    rule: RuleId,
    changes: &mut Changes,
) -> Result<(), String> {
    let amount = |number: Option<f64>| {
        let most = limits::WORKED_OUT_UTILITY;
        number
            .filter(|number| number.abs() <= most)
            .ok_or_else(|| format!("an amount has to be a number, of at most {most}"))
    };
    let mut utility = Utility { social: amount(Some(given.attitude))?, ..Utility::default() };
    for (name, value) in &given.feel {
        let Purpose::Emotion(emotion) = context.program.purposes.of(&name.as_str().into()) else {
            return Err(format!("there is no emotion called `{name}`"));
        };
        utility.feel.push((emotion, amount(value.as_ref().and_then(Value::as_number))?));
    }
    let (to, delay) = (option.from.or_else(|| usual_target(context)), given.after);
    let suggestion =
        option.on.map(|event| Suggestion { event, to, utility, delay, facts: option.facts, rule, seconded_by: None });
    effects::add_to_plan(
        changes,
        MindEffect {
            who: context.speaker.cloned(),
            suggestions: suggestion.into_iter().collect(),
            ..MindEffect::default()
        },
    );
    Ok(())
}
