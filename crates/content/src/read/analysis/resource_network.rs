//! Links resources to what depends on them, and checks that exact inference on them is possible.

use quipwright_lang::facts::Name;
use quipwright_lang::{Owner, Vocabulary, limits};
use quipwright_program::Contents;
use quipwright_program::mind::agency::Agency;
use quipwright_program::mind::inference::{Variables, cells, elimination_order};
use quipwright_program::mind::resources::{Multiplier, ResourceId};
use quipwright_program::mind::{GoalId, Minds};

use crate::expansion::{Expansion, check_expansions};
use crate::read::Reads;
use crate::read::state::{DeclaredNames, Tasks};
use crate::report::Report;
use crate::source::Place;

fn reads_of<'m, 'v>(multipliers: impl IntoIterator<Item = &'m Multiplier>, vocabulary: &'v Vocabulary) -> Reads<'v> {
    let mut reads = Reads::new(vocabulary);
    for multiplier in multipliers {
        reads.condition(&multiplier.when);
        reads.value(&multiplier.times);
    }
    reads
}

pub fn analyse_resources(contents: &mut Contents, declared: &DeclaredNames, tasks: &Tasks, report: &mut Report) {
    if !declared.has_quality() {
        return;
    }
    let circular = link_resources(contents);
    let Some(Minds { agency, .. }) = contents.minds.as_deref() else { return };
    let place = |name: &Name| {
        let of_task = agency.goal_by_name.get(name).map(|task| tasks.place(agency.goals[*task].rule));
        of_task.or(declared.place(name)).unwrap_or_default()
    };
    check_weighable(agency, place, report);
    if let Some(Circular { reader, total }) = circular {
        report.error("cycle", place(&reader), format!("`{reader}` reads `{total}`, which is worked out from it"));
    }
    let graph = agency.resources.all.iter().map(|resource| Expansion {
        name: resource.name.as_str(),
        place: place(&resource.name),
        size: 0,
        depth: 0,
        refers_to: resource.parents.iter().map(|parent| parent.index()).collect(),
    });
    check_expansions(&graph.collect::<Vec<_>>(), report);
    if report.errors() == 0 && !agency.resources.all.is_empty() {
        check_network(agency, declared, tasks, report);
    }
}

/// Something that reads a total over resources, `quality` or `might`, of which it is itself a part.
struct Circular {
    reader: Name,
    total: Name,
}

/// Records which resources each resource and action reads. Returns the first circular read, if there is one.
fn link_resources(contents: &mut Contents) -> Option<Circular> {
    let Contents { minds: Some(minds), rules, vocabulary, scripts, .. } = contents else { return None };
    let (agency, terms, vocabulary) = (&mut minds.agency, &minds.terms, &*vocabulary);
    let names: Vec<Name> = agency.resources.all.iter().map(|resource| resource.name.clone()).collect();

    let mut circular = None;
    let numbers = |reads: &Reads<'_>| -> Vec<ResourceId> {
        let read = ResourceId::all().zip(&names).filter(|(_, name)| reads.may_read(name, scripts));
        read.map(|(number, _)| number).collect()
    };
    let mut resources_read = |reads: &Reads<'_>, owner: &Name, part_of: &[&Name]| {
        if circular.is_none()
            && let Some(total) = part_of.iter().find(|name| reads.facts.contains_key(**name))
        {
            circular = Some(Circular { reader: owner.clone(), total: (*total).clone() });
        }
        numbers(reads)
    };
    // Quality may depend on might, and not the other way.
    let (both, quality) = ([&terms.quality, &terms.might], [&terms.quality]);
    for resource in &mut agency.resources.all {
        let reads = reads_of(resource.states.iter().flat_map(|(_, product)| product), vocabulary);
        resource.parents = resources_read(&reads, &resource.name, &both);
        for (sum, part_of) in resource.adds.iter_mut().zip([&quality[..], &both]) {
            for multiplier in sum.iter_mut().flatten() {
                multiplier.resources = resources_read(&reads_of([&*multiplier], vocabulary), &resource.name, part_of);
            }
        }
    }
    for name in names.iter().chain([&terms.preference, &terms.threat, &terms.whole_quality]) {
        resources_read(&Reads::of_fact(name, vocabulary), name, &quality);
    }
    for (number, action) in GoalId::all().zip(&mut agency.actions) {
        let name = &action.event;
        for multiplier in &mut action.worth {
            multiplier.resources = resources_read(&reads_of([&*multiplier], vocabulary), name, &quality);
        }
        let mut reads = reads_of(action.outcomes.iter().flat_map(|outcome| &outcome.odds), vocabulary);
        let outcomes = || action.outcomes.iter().map(|outcome| &rules[outcome.rule]);
        for rule in outcomes() {
            reads.terms(&rule.when);
        }
        reads.value(&action.cost);
        action.resources = numbers(&reads);
        let own = &rules[action.rule];
        let mut changed =
            outcomes().chain([own]).flat_map(|rule| rule.effects.remember.iter()).map(|effect| &effect.fact);
        if !action.worth.is_empty() {
            let mut reads = Reads::new(vocabulary);
            reads.terms(&own.when);
            resources_read(&reads, name, &quality);
            agency.resources.activities.push(number);
        } else if changed.any(|fact| names.contains(&fact.name) && matches!(fact.owner, Owner::Speaker | Owner::World))
        {
            agency.resources.plans.push(number);
        }
    }
    agency.resources.plans.sort_by_key(|action| agency.actions[*action].event.folded());
    circular
}

/// Checks that `choose: quality` can put a value on each plan of its goal.
fn check_weighable(agency: &Agency, place: impl Fn(&Name) -> Place, report: &mut Report) {
    for goal in agency.goals.iter().filter(|goal| agency.is_chosen_by(goal, |way| way.reads_quality)) {
        let is_weighable =
            |action: &GoalId| agency.resources.activities.contains(action) || agency.resources.plans.contains(action);
        for step in goal.methods.iter().filter_map(|plan| plan.steps.first()).filter(|step| !is_weighable(&step.goal)) {
            let name = &agency.goals[step.goal].name;
            let message = format!(
                "`choose: quality` cannot weigh `{name}`: \
                 it is neither an activity nor an action that changes a resource of its doer's"
            );
            report.error("conflict", place(&goal.name), message).advise("make it an action with a `worth`");
        }
    }
}

/// Checks the cost of exact inference in the worst case, when every uncertain resource is unknown.
fn check_network(agency: &Agency, declared: &DeclaredNames, tasks: &Tasks, report: &mut Report) {
    let all = &agency.resources.all;
    let sizes: Vec<_> = all.iter().map(|resource| resource.states.len()).collect();
    let uncertain = |resources: &[ResourceId]| -> Variables {
        resources.iter().map(|at| at.index()).filter(|at| sizes[*at] > 0).collect()
    };
    let priors: Vec<_> = ResourceId::all()
        .zip(all)
        .filter(|(_, own)| !own.states.is_empty())
        .map(|(at, own)| uncertain(&[&own.parents[..], &[at]].concat()))
        .collect();
    let is_too_costly = |question: &[Variables]| {
        let mut cells_left = limits::NETWORK_CELLS;
        elimination_order(priors.iter().chain(question).cloned().collect(), &sizes, &mut cells_left).is_err()
    };
    let tables =
        |product: &[Multiplier]| product.iter().map(|multiplier| uncertain(&multiplier.resources)).collect::<Vec<_>>();
    let place_of = |name: &Name| declared.place(name).unwrap_or_default();
    let products = all.iter().flat_map(|own| own.adds.iter().flatten().map(move |product| (own, product)));
    let of_resources = products.map(|(own, product)| (&own.name, place_of(&own.name), tables(product)));
    let of_actions = agency.actions.iter().flat_map(|action| {
        [tables(&action.worth), vec![uncertain(&action.resources)]]
            .map(|question| (&action.event, tasks.place(action.rule), question))
    });
    // Where the resources alone are too much, the one with the most parents is the one to change.
    let widest = all.iter().rev().max_by_key(|own| cells(&uncertain(&own.parents), &sizes));
    let alone = widest.map(|own| (&own.name, place_of(&own.name), Vec::new()));
    let joins = |(.., question): &(_, _, Vec<Variables>)| question.iter().any(|table| table.len() > 1);
    let mut questions = alone.into_iter().chain(of_resources.chain(of_actions).filter(joins));
    if let Some((name, place, _)) = questions.find(|(.., question)| is_too_costly(question)) {
        let message = format!(
            "`{name}` ties too many uncertain resources together: exact inference would go through over {} cases",
            limits::NETWORK_CELLS
        );
        report.error("limit", place, message).advise("have it depend on fewer, or give them fewer states");
    }
}
