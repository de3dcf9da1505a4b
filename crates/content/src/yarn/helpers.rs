//! The facts and the script that lowered rules need for Yarn's own features. Only those that are used are declared.

use std::collections::BTreeSet;

use crate::forms::keys;
use crate::source::Place;
use crate::yaml::Built;

/// How many values a rolled fact has, which stands for a random fraction where no script can draw one.
pub(super) const ROLL_SIZE: u32 = 1 << 30;

/// A fact that keeps some of Yarn's state. Saves hold these names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    /// How often a node has been left.
    Visits,
    /// How often a member of a group has been chosen.
    Views,
    /// That a `<<once>>` block has run.
    Once,
    /// A random fraction that the next step uses.
    Draw,
    /// The title that a jump has worked out.
    Destination,
    /// The seconds that are left of a `<<wait>>` whose length is worked out.
    Waiting,
    /// That a line group's member has come to a `<<return>>`.
    Returning,
}

impl Helper {
    fn name(self) -> &'static str {
        ["visits", "views", "once", "draw", "destination", "waiting", "returning"][self as usize]
    }

    fn declaration(self, place: Place) -> Built {
        let (holds, default) = match self {
            Self::Once | Self::Returning => ("flag", "false"),
            Self::Destination => ("text", "nowhere"),
            _ => ("number", "0"),
        };
        let key = (!matches!(self, Self::Destination | Self::Returning)).then(|| Built::plain("key", place));
        let declaration = Built::map(place).with_plain(keys::TYPE, holds).with_plain(keys::DEFAULT, default);
        declaration.with(keys::ARGS, key).with_plain(keys::ALLOW, "unread-fact")
    }
}

/// What the lowered rules have used so far.
#[derive(Default)]
pub(super) struct Helpers {
    used: BTreeSet<Helper>,
    rolls: usize,
    /// The facts that give the values of scripts, each with its script.
    formulas: Vec<(String, String, Place)>,
    has_functions: bool,
}

impl Helpers {
    /// The fact as a rule names it. `key` is its argument, as a rule writes that.
    pub(super) fn fact(&mut self, helper: Helper, key: Option<&str>) -> String {
        self.used.insert(helper);
        key.map_or_else(
            || format!("world.yarn.{}", helper.name()),
            |key| format!("world.yarn.{}({key})", helper.name()),
        )
    }

    /// A new fact that is rolled for each query.
    pub(super) fn roll(&mut self) -> String {
        self.rolls += 1;
        format!("world.yarn.roll_{}", self.rolls)
    }

    /// A fact that holds a script's value.
    pub(super) fn formula(&mut self, script: String, place: Place) -> String {
        let name = format!("world.yarn.value_{:08x}", quipwright_lang::facts::stable_hash(&script) as u32);
        if !self.formulas.iter().any(|(known, ..)| *known == name) {
            self.formulas.push((name.clone(), script, place));
        }
        name
    }

    /// The name of the script's function for one of Yarn's.
    pub(super) fn function(&mut self, name: &str) -> String {
        self.has_functions = true;
        self.used.insert(Helper::Visits);
        format!("yarn_{name}")
    }

    /// Adds the declarations to a map of facts, and gives that with the script.
    pub(super) fn declare(self, mut facts: Built, place: Place) -> (Built, Option<Built>) {
        for helper in self.used {
            facts = facts
                .with_pair(Built::plain(format!("world.yarn.{}", helper.name()), place), helper.declaration(place));
        }
        for roll in 1..=self.rolls {
            let declaration = Built::map(place).with_plain(keys::ROLL, format!("0..{}", ROLL_SIZE - 1));
            facts = facts.with_pair(Built::plain(format!("world.yarn.roll_{roll}"), place), declaration);
        }
        for (name, script, place) in self.formulas {
            let formula = Built::map(place).with(keys::SCRIPT, Built::quoted(script, place));
            facts = facts.with_pair(Built::plain(name, place), Built::map(place).with(keys::FORMULA, formula));
        }
        (facts, self.has_functions.then(|| Built::quoted(include_str!("functions.rhai"), place)))
    }
}
