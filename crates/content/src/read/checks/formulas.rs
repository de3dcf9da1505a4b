//! Checks that no fact is worked out from itself.

use quipwright_lang::facts::Name;
use quipwright_program::Contents;
use quipwright_program::mind::Purpose;

use crate::expansion::{check_expansions, of_vocabulary};
use crate::read::state::DeclaredNames;
use crate::report::Report;

/// Formulas, shifts and named conditions can all read one another.
pub fn check_formulas(contents: &Contents, declared: &DeclaredNames, report: &mut Report) {
    let vocabulary = &contents.vocabulary;
    if vocabulary.derivations.is_empty() {
        return;
    }
    let place = |name: &Name| declared.place(name).unwrap_or_default();
    let all = of_vocabulary(contents, place);
    let position = |name: &Name| Some(vocabulary.conditions.len() + vocabulary.fact_id(name)?.index());
    let is_sound = check_expansions(&all, report);
    // A fade is worked out for each episode, so one that read emotions would multiply the work at each level.
    let is_emotion = |at: usize| {
        at.checked_sub(vocabulary.conditions.len())
            .is_some_and(|fact| matches!(contents.purposes.of(&vocabulary.facts[fact].0), Purpose::Emotion(_)))
    };
    let fades =
        contents.minds.iter().flat_map(|minds| &minds.emotions).filter_map(|emotion| position(emotion.fade.as_ref()?));
    for fade in fades.filter(|fade| is_sound[*fade]) {
        let mut open = vec![fade];
        while let Some(at) = open.pop() {
            if is_emotion(at) {
                let (formula, emotion) = (all[fade].name, all[at].name);
                let message = format!("`{formula}` is how an emotion fades, so it cannot read the emotion `{emotion}`");
                report.error("conflict", all[fade].place, message);
                break;
            }
            open.extend(&all[at].refers_to);
        }
    }
}
