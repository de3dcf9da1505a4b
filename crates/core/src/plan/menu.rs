//! Works out which choices a menu lists just now.

use quipwright_lang::facts::{Name, stable_hash};
use quipwright_lang::pool::{Pooled, PooledVec};
use quipwright_program::{LineRef, Menu, RngKey, Rule};

use crate::eval::EvalContext;
use crate::happening::Choice;
use crate::notes::Notes;
use crate::plan::{blockers, text};
use crate::words::Words;

/// One choice as it is listed.
pub(crate) struct ListedChoice {
    pub(crate) line: LineRef,
    pub(crate) is_available: bool,
    was_taken: bool,
    words: Pooled<Words>,
}

/// The choices of a menu, in the order written.
#[derive(Default)]
pub(crate) struct Listed {
    choices: PooledVec<ListedChoice>,
    fingerprint: RngKey,
}

/// A choice that cannot be worked out is left out, with a fault.
pub(crate) fn list(context: &EvalContext<'_>, rule: &Rule, menu: &Menu, notes: &Notes) -> Listed {
    let (program, mut listed) = (context.program, Listed::default());
    for (line, option) in program.lines_in(menu.deck).zip(&menu.options) {
        let is_available = blockers::with_dealer(context, rule, |dealer| (dealer.allows)(line));
        let is_shown =
            option.is_always_shown && context.state.switched_off(&program.line(line).options().tags).is_none();
        let mut words = Pooled::<Words>::default();
        if is_available || is_shown {
            let label = option.label.map_or(line, |deck| LineRef { deck, line: 0 });
            text::say(context, label, &mut words, rule, notes);
        }
        if let Err(cause) = context.checked(()) {
            notes.fault(format_args!("a choice of {} was left out: {cause}", program.describe(rule)));
        } else if is_available || is_shown {
            let key = program.decks[menu.deck].play_key(line.line);
            let was_taken = blockers::has_played_line(context, rule, key);
            let flags = u64::from(is_available) << 1 | u64::from(was_taken);
            listed.fingerprint = listed.fingerprint.of(key.stable_hash()).of(stable_hash(&words.text) ^ flags);
            listed.choices.push(ListedChoice { line, is_available, was_taken, words });
        }
    }
    listed
}

impl Listed {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &ListedChoice> {
        self.choices.iter()
    }

    pub(crate) fn can_be_taken(&self) -> bool {
        self.iter().any(|choice| choice.is_available)
    }

    /// It changes with anything that the game would draw differently.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint.0
    }

    pub(crate) fn to_choices(&self, context: &EvalContext<'_>) -> Vec<Choice> {
        let choice = |ListedChoice { line, is_available, was_taken, words }: &ListedChoice| Choice {
            id: context.program.line(*line).id.to_string(),
            text: words.text.clone(),
            is_available: *is_available,
            was_taken: *was_taken,
            tags: context.program.line(*line).options().tags.iter().map(Name::to_string).collect(),
            plain_text: words.plain().to_owned(),
            spans: words.spans(),
        };
        self.iter().map(choice).collect()
    }
}
