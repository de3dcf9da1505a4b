//! The facts that a writer can edit, each with the control that fits it.

use quipwright_content::map::{Role, Space};
use quipwright_core::hypothetical;
use quipwright_lang::facts::{FactType, Name, NameMap, Value, fold};
use quipwright_lang::{Condition, Expr, FactRef, Owner, key_of};
use quipwright_program::mind::Purpose;
use quipwright_program::{Program, Rule};
use quipwright_runtime::world::World;
use quipwright_runtime::world::inspect::OwnerRef;
use serde_json::{Value as Json, json};

use super::rules::LoadedRules;
use crate::rules::{conditions_of, effects_of, lines_of};

const MOST_ROWS: usize = 40;
const MOST_SUGGESTIONS: usize = 30;

/// How rules use a fact, which is all that there is to go by for one that is not declared.
#[derive(Default)]
struct FactUsage {
    constants: Vec<Value>,
    is_bare: bool,
    arguments: usize,
    /// It is read of the speaker, or of the world.
    is_own: bool,
    /// Whom else it is read of: a character, or the fact that names one, such as `from`.
    others: Vec<Name>,
}

/// Who has each part in the cue that the writer is about to give.
#[derive(serde::Deserialize)]
pub(super) struct Parts {
    /// Whose facts are shown.
    who: Option<String>,
    from: Option<String>,
    to: Option<String>,
}

fn note_tests(condition: &Condition, program: &Program, tested: &mut NameMap<FactUsage>) {
    if let Condition::Named(_, index) = condition {
        return note_tests(&program.vocabulary.conditions[*index].condition, program, tested);
    }
    for part in condition.parts() {
        note_tests(part, program, tested);
    }
    let Some((fact, against)) = condition.test() else { return };
    condition.each_fact(&mut |read| _ = note_use(read, &[], tested));
    note_use(fact, against, tested).is_bare |= matches!(condition, Condition::IsTrue(_));
}

fn note_use<'t>(fact: &FactRef, values: &[Expr], tested: &'t mut NameMap<FactUsage>) -> &'t mut FactUsage {
    let own = tested.entry(fact.name.clone()).or_default();
    own.arguments = own.arguments.max(fact.args.len());
    let other = match &fact.owner {
        Owner::Speaker | Owner::World => None,
        Owner::Character(name) => Some(name),
        Owner::NamedBy(naming) => Some(&naming.name),
    };
    own.is_own |= other.is_none();
    own.others.extend(other.filter(|other| !other.is_variable() && !own.others.contains(other)).cloned());
    for constant in values.iter().filter_map(Expr::constant) {
        if own.constants.len() < MOST_SUGGESTIONS && !own.constants.contains(constant) {
            own.constants.push(constant.clone());
        }
    }
    own
}

/// The facts that these rules test or speak.
fn tested_by<'b>(rules: impl Iterator<Item = &'b Rule>, program: &'b Program) -> NameMap<FactUsage> {
    let mut tested = NameMap::default();
    for rule in rules {
        for condition in conditions_of(rule, program) {
            note_tests(condition, program, &mut tested);
        }
        for text in lines_of(rule, program).filter_map(|line| line.text.as_ref()) {
            text.each_fact(&mut |fact| _ = note_use(fact, &[], &mut tested));
        }
    }
    tested
}

/// Whether these rules read `from`, and whether they read `to`.
pub(super) fn parts_read_by<'b>(rules: impl Iterator<Item = &'b Rule>, program: &'b Program) -> [bool; 2] {
    let tested = tested_by(rules, program);
    let is_read = |part: Name| tested.contains_key(&part) || tested.values().any(|usage| usage.others.contains(&part));
    ["from", "to"].map(|part| is_read(part.into()))
}

/// What is the same about a rulebook's facts whoever is asked.
pub(super) struct FactCatalogue {
    tested: NameMap<FactUsage>,
    /// Those that the writer's own files name, and the goals and roles that only the game starts.
    own: NameMap<()>,
}

impl FactCatalogue {
    pub(super) fn of(loaded: &LoadedRules) -> Self {
        let (program, inspection) = (loaded.program(), &loaded.inspection);
        let named = inspection.map.uses.iter().filter(|used| {
            matches!(used.role, Role::Read | Role::Written | Role::Declared(Space::Words, _))
                && !inspection.is_in_pack(used.place)
        });
        let mut own: NameMap<()> = named.map(|used| (used.name.clone(), ())).collect();
        if let Some(minds) = &program.minds {
            own.retain(|name, ()| !minds.terms.comes_with_event(name));
            let goals = minds.agency.goals.iter().skip(minds.agency.actions.len());
            let wanted = goals.filter(|goal| !goal.starts_itself && goal.kind.is_pursued()).map(|goal| &goal.wanted);
            let roles = minds.agency.roles.iter().map(|role| &role.name);
            own.extend(wanted.chain(roles).chain([&minds.terms.attitude]).map(|name| (name.clone(), ())));
        }
        let mut tested = tested_by(program.rules.iter(), program);
        let effects = program.rules.iter().flat_map(|rule| effects_of(rule, program));
        for effect in effects.flat_map(|effects| effects.remember.iter()) {
            note_use(&effect.fact, effect.change.value().map_or(&[], std::slice::from_ref), &mut tested);
        }
        Self { tested, own }
    }

    /// With no `args`, a fact that needs some stands for them all, and has no value. `needed` is how many the event's
    /// rules give it.
    fn control(&self, name: &Name, args: &[Value], needed: usize, world: &World, who: Option<&Name>) -> Json {
        let (program, unseen) = (&world.rulebook.program, FactUsage::default());
        let declaration = program.vocabulary.declaration_or_any(Some(name));
        let tested = self.tested.get(name).unwrap_or(&unseen);
        let all_tested = |is_so: fn(&Value) -> bool| !tested.constants.is_empty() && tested.constants.iter().all(is_so);
        let (control, options) = match &declaration.holds {
            _ if declaration.names_character => ("character", &[][..]),
            FactType::OneOf(options) => ("choice", &options[..]),
            FactType::Flag => ("flag", &[][..]),
            FactType::Number => ("number", &[][..]),
            FactType::Text => ("text", &tested.constants[..]),
            FactType::Any if tested.constants.is_empty() && tested.is_bare => ("flag", &[][..]),
            FactType::Any if all_tested(|value| matches!(value, Value::Flag(_))) => ("flag", &[][..]),
            FactType::Any if all_tested(|value| matches!(value, Value::Number(_))) => ("number", &[][..]),
            FactType::Any => ("any", &tested.constants[..]),
        };
        let needed = declaration.arguments.as_ref().map_or(tested.arguments, |count| *count.start()).max(needed);
        let missing = if args.is_empty() { needed } else { 0 };
        let (is_set, value) =
            if missing > 0 { (false, None) } else { hypothetical::reading(&world.engine, who, name, args) };
        let has_formula = program.vocabulary.derivation(name).is_some_and(|own| !own.cases.is_empty());
        json!({
            "key": key_of(name, args),
            "arguments": missing,
            "control": control,
            "options": options,
            "range": declaration.range.or(declaration.roll.map(|(low, high)| (low as f64, high as f64))),
            "value": value.map(|value| value.rounded()),
            "is_set": is_set && !has_formula,
            "is_worked_out": has_formula || program.purposes.of(name).source().is_some() || declaration.roll.is_some(),
        })
    }

    /// A row for each fact that the event's rules read of someone else, as in `from->gold`, with the `owner` to set it on.
    fn controls_of_others(&self, read: &NameMap<FactUsage>, world: &World, parts: &Parts) -> Vec<Json> {
        let who = parts.who.as_deref().map(Name::from);
        let row = |name: &Name, usage: &FactUsage, other: &Name| {
            let owner = match other.folded() {
                "from" => parts.from.as_deref().map(Name::from),
                "to" => parts.to.as_deref().map(Name::from),
                _ if world.has_character(other) => Some(other.clone()),
                _ => hypothetical::reading(&world.engine, who.as_ref(), other, &[])
                    .1
                    .and_then(|own| own.as_name().cloned()),
            };
            let mut control = self.control(name, &[], usage.arguments, world, owner.as_ref());
            (control["of"], control["owner"], control["is_read"]) = (json!(other), json!(owner), true.into());
            control
        };
        let mut rows: Vec<_> =
            read.iter().flat_map(|(name, usage)| usage.others.iter().map(|other| row(name, usage, other))).collect();
        rows.sort_by_cached_key(|row| format!("{} {}", row["of"], row["key"]));
        rows
    }

    /// First what the rules for the event read, then the writer's own facts, and then what else is set. A filter looks among all.
    pub(super) fn controls(&self, world: &World, parts: &Parts, event: Option<&str>, filter: &str) -> Json {
        let (program, who, event, filter) = (
            &*world.rulebook.program,
            parts.who.as_deref().map(Name::from),
            event.map(Name::from),
            fold(filter.trim()),
        );
        let answering = program.rules.iter().filter(|rule| event.as_ref().is_some_and(|on| rule.on.contains(on)));
        let read = tested_by(answering, program);
        let stored = world.stored(OwnerRef::Character(who.as_ref())).chain(world.stored(OwnerRef::World));
        let declared = program.vocabulary.facts.iter().map(|(name, _)| name);
        let known = declared.chain(program.facts_read.keys()).map(|name| (name, &[][..], false));
        let mut rows: Vec<_> = stored
            .map(|fact| (&fact.name, &fact.args[..], true))
            .chain(known)
            .filter(|(name, ..)| program.vocabulary.builtin(name).is_none() && !name.is_variable())
            .filter(|(name, ..)| !["to", "as", "targeted"].contains(&name.folded()))
            .filter(|(name, ..)| program.purposes.of(name) != Purpose::Expectation)
            .filter_map(|(name, args, is_stored)| {
                let is_read = read.get(name).is_some_and(|usage| usage.is_own);
                let rank = [is_read, self.own.contains_key(name), is_stored, !filter.is_empty()];
                let key = fold(&key_of(name, args)).into_owned();
                if !key.contains(&*filter) {
                    return None;
                }
                Some((rank.iter().position(|holds| *holds)?, key, name, args))
            })
            .collect();
        rows.sort_by(|left, right| (&left.1, left.0).cmp(&(&right.1, right.0)));
        rows.dedup_by(|later, earlier| later.1 == earlier.1);
        rows.sort_by_key(|(rank, ..)| *rank);
        let shown = rows.iter().take(MOST_ROWS).map(|(rank, _, name, args)| {
            let needed = read.get(*name).map_or(0, |usage| usage.arguments);
            let mut control = self.control(name, args, needed, world, who.as_ref());
            control["is_read"] = (*rank == 0).into();
            control
        });
        let mut others = self.controls_of_others(&read, world, parts);
        others.retain(|row| row["key"].as_str().is_some_and(|key| fold(key).contains(&*filter)));
        json!({ "facts": shown.chain(others.into_iter().take(MOST_ROWS)).collect::<Vec<_>>(), "more": rows.len().saturating_sub(MOST_ROWS) })
    }
}
