//! What the readers of all sections share.

use std::collections::BTreeMap;

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Condition, Effect, Mention};
use quipwright_program::{Contents, DeckId};

use super::fields::Fields;
use super::ids;
use super::state::{
    DeclaredNames, DeferredChecks, FactUses, FileSet, Interner, RaisedEvents, Tasks, Traits, VariableScope,
};
use crate::forms::Form;
use crate::map::SourceMap;
use crate::report::{Finding, Report};
use crate::source::Place;
use crate::yaml::Node;

/// Turns YAML nodes into contents. A method that returns `None` has reported why, unless its input was absent.
pub(super) struct Reader {
    pub(super) contents: Contents,
    pub(super) report: Report,
    /// Present for writers' tools.
    pub(super) map: Option<SourceMap>,
    pub(super) files: FileSet,
    pub(super) declared: DeclaredNames,
    pub(super) variables: VariableScope,
    pub(super) deferred: DeferredChecks,
    pub(super) fact_uses: FactUses,
    pub(super) events: RaisedEvents,
    pub(super) traits: Traits,
    pub(super) tasks: Tasks,
    pub(super) line_ids: ids::LineIds,
    pub(super) term_conditions: Interner<Compiled<Condition>>,
    pub(super) effect_lists: Interner<[Compiled<Effect>]>,
    /// The deck of each shared group of lines.
    pub(super) groups: NameMap<DeckId>,
    /// The deck of each `resume` that has lines, by its place.
    pub(super) lead_ins: BTreeMap<Place, DeckId>,
    /// The things of each kind, sorted by name.
    pub(super) things: NameMap<Vec<Name>>,
    /// How many extra entries the lists under `on` and `who` add to the index, over all rules so far.
    pub(super) listed_pairs: usize,
}

impl Reader {
    pub(super) fn error(
        &mut self,
        code: &'static str,
        at: impl Into<Place>,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.report.error(code, at, message)
    }

    pub(super) fn warning(
        &mut self,
        code: &'static str,
        at: impl Into<Place>,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.report.warning(code, at, message)
    }

    /// Checks the keys of a map, which messages call `what`.
    pub(super) fn read_form<'t>(&mut self, map: Node<'t>, what: &str, form: Form) -> Option<Fields<'t>> {
        Fields::read(map, what, form.keys(), &mut self.report)
    }

    pub(super) fn intern(&mut self, text: &str) -> Name {
        self.contents.vocabulary.names.intern(text)
    }

    pub(super) fn record_fact_use(&mut self, name: &Name, how: Mention) {
        self.fact_uses.add(name, how, &self.contents.vocabulary);
    }
}
