//! Works out which actions could serve each aim, and which facts goals depend on.

use quipwright_lang::facts::{Custom, Name, NameMap};
use quipwright_lang::{Among, Formula, Vocabulary};
use quipwright_program::mind::agency::{Agency, Goal, GoalKind};
use quipwright_program::mind::{GoalId, Purpose, Purposes, Terms};
use quipwright_program::{Contents, Rule};

use crate::read::Reads;

/// For each fact, the numbers of the actions that can change it.
type Writers = NameMap<Vec<GoalId>>;

pub fn analyse_planning(contents: &mut Contents) {
    let Contents { minds: Some(minds), rules, vocabulary, purposes, .. } = contents else { return };
    let (agency, vocabulary) = (&mut minds.agency, &*vocabulary);
    let (writers, reads) = find_writes_and_reads(agency, &rules.read, vocabulary);
    find_fluents(agency, &writers, vocabulary);
    find_means(agency, &writers, &reads, vocabulary);
    find_watched_facts(agency, &minds.terms, &rules.read, vocabulary, purposes);
    find_facts_planned_on(agency, &rules.read, vocabulary);
    for prospect in rules.iter().filter_map(|rule| rule.reaction.as_ref()).flat_map(|reaction| &reaction.suggest) {
        if let Some(&goal) = agency.goal_by_name.get(&prospect.event) {
            agency.goals[goal].is_suggested = true;
        }
    }
    agency.is_plain = agency.valued.is_empty()
        && agency.things.values().all(|thing| thing.ratings.is_empty())
        && agency.actions.iter().all(|action| {
            let is_felt =
                action.event.has_kind_in(&minds.reacted_to) || rules[action.rule].effects.mind_effects.is_some();
            action.ratings.is_empty() && action.outcomes.is_empty() && action.answer.is_none() && !is_felt
        });
}

/// The writers of each fact, and the facts that each action reads. Its outcomes and answers count as part of an action.
fn find_writes_and_reads<'v>(agency: &Agency, rules: &[Rule], vocabulary: &'v Vocabulary) -> (Writers, Vec<Reads<'v>>) {
    let (mut writers, mut reads) = (Writers::default(), Vec::new());
    for (number, action) in GoalId::all().zip(&agency.actions) {
        let outcomes = action.outcomes.iter().map(|outcome| outcome.rule);
        let answers = action.answers().iter().map(|option| agency.actions[*option].rule);
        let mut read = Reads::new(vocabulary);
        read.conditions(&action.needs.terms);
        for rule in [action.rule].into_iter().chain(outcomes).chain(answers).map(|rule| &rules[rule.index()]) {
            if rule.number != action.rule {
                read.terms(&rule.when);
            }
            for effect in rule.effects.remember.iter() {
                let excluded = &vocabulary.declaration_or_any(Some(&effect.fact.name)).excludes;
                for written in excluded.iter().chain([&effect.fact.name]) {
                    writers.entry(written.clone()).or_default().push(number);
                }
                if let Some(value) = effect.change.value() {
                    read.value(value);
                }
            }
        }
        reads.push(read);
    }
    (writers, reads)
}

/// Finds the facts that a plan can change: those that actions write, and the simple formulas that read those.
fn find_fluents(agency: &mut Agency, writers: &Writers, vocabulary: &Vocabulary) {
    agency.fluents = writers.keys().map(|name| (name.clone(), ())).collect();
    if writers.is_empty() {
        return;
    }
    for (name, _) in vocabulary.facts.iter().filter(|(name, _)| !writers.contains_key(name)) {
        let can_be_inlined = vocabulary.derivation(name).is_some_and(|own| {
            own.any.is_none()
                && own.shifts.is_empty()
                && own.cases.iter().all(|(_, formula)| matches!(formula, Formula::Value(_)))
        });
        if can_be_inlined && Reads::of_fact(name, vocabulary).facts.keys().any(|read| writers.contains_key(read)) {
            agency.derived_fluents.insert(name.clone(), ());
        }
    }
}

/// Finds the actions that could help toward each aim: those that write what it reads, or what such an action reads.
fn find_means(agency: &mut Agency, writers: &Writers, reads: &[Reads<'_>], vocabulary: &Vocabulary) {
    let names: Vec<_> = agency.actions.iter().map(|action| action.event.clone()).collect();
    let needs = agency.actions.iter_mut().map(|action| &mut action.needs);
    for aim in needs.chain(agency.goals.iter_mut().map(|goal| &mut goal.aim)) {
        // Until now, `means` holds what the writer gave under `using`.
        let allowed = std::mem::take(&mut aim.means);
        let mut relevant = Reads::new(vocabulary);
        relevant.conditions(&aim.terms);
        let mut open: Vec<_> = relevant.facts.keys().cloned().collect();
        let mut is_taken = vec![false; reads.len()];
        while let Some(fact) = open.pop() {
            for &action in writers.get(&fact).into_iter().flatten() {
                if is_taken[action.index()] || !(allowed.is_empty() || allowed.contains(&action)) {
                    continue;
                }
                is_taken[action.index()] = true;
                aim.means.push(action);
                for name in reads[action.index()].facts.keys() {
                    if relevant.facts.insert(name.clone(), false).is_none() {
                        open.push(name.clone());
                    }
                }
            }
        }
        // By name, so that the order of files cannot pick between plans of one cost.
        aim.means.sort_by_key(|action| names[action.index()].folded());
    }
}

/// Finds the facts that characters value, and those whose change makes a character reconsider its goals.
fn find_watched_facts(
    agency: &mut Agency,
    terms: &Terms,
    rules: &[Rule],
    vocabulary: &Vocabulary,
    purposes: &Purposes,
) {
    let (mut valued, mut watched) = (Reads::new(vocabulary), Reads::new(vocabulary));
    for role in &agency.roles {
        for (fact, _) in &role.rewards {
            valued.named(&fact.name, false);
        }
        watched.named(&role.name, false);
    }
    for goal in agency.goals.iter().filter(|goal| goal.kind != GoalKind::Soft) {
        let reads = if goal.kind == GoalKind::Interest { &mut valued } else { &mut watched };
        reads.conditions(&goal.aim.terms);
        if goal.starts_itself {
            watched.terms(&rules[goal.rule.index()].when);
        }
        let level = goal.need.as_ref().map(|(level, _)| level);
        for fact in [&goal.wanted, &goal.commanded, &goal.status].into_iter().chain(level) {
            watched.named(fact, false);
        }
    }
    watched.named(&terms.drops, false);
    watched.conditions(agency.actions.iter().filter_map(|action| action.until.as_ref()));
    for (switch, _) in
        vocabulary.facts.iter().filter(|(name, _)| purposes.of(name) == Purpose::Switch && !agency.goals.is_empty())
    {
        watched.named(switch, switch.is_world_fact());
    }
    let fades = |name: &Name| {
        let is_emotion = matches!(purposes.of(name), Purpose::Emotion(_));
        vocabulary.declaration(name).is_some_and(|fact| fact.half_life.is_some() || is_emotion)
    };
    let ranges_over_cast = |goal: &Goal| {
        goal.starts_itself
            && rules[goal.rule.index()].variables.iter().flat_map(|own| &own.among).any(Among::is_of_characters)
    };
    let is_anothers = |(name, is_shared): (&Name, &bool)| {
        (*is_shared && !name.is_world_fact())
            || vocabulary
                .derivation(name)
                .and_then(|own| own.any.as_ref())
                .is_some_and(|(_, among)| among.is_of_characters())
    };
    agency.watches_cast = agency.goals.iter().any(ranges_over_cast) || watched.facts.iter().any(is_anothers);
    agency.is_timed = watched.facts.keys().any(fades);
    agency.heeds_events = agency.is_timed || may_change_unnoticed(agency, &watched, rules, vocabulary, purposes);
    (agency.valued, agency.watched) = (valued.facts.into_keys().map(|name| (name, ())).collect(), watched.facts);
}

/// Finds the facts whose change can stop a running step, and those whose change can open a way to a goal that had none.
fn find_facts_planned_on(agency: &mut Agency, rules: &[Rule], vocabulary: &Vocabulary) {
    let (mut needed, mut all) = (Reads::new(vocabulary), Reads::new(vocabulary));
    for action in &mut agency.actions {
        let mut own = Reads::new(vocabulary);
        for reads in [&mut own, &mut needed, &mut all] {
            reads.conditions(&action.needs.terms);
        }
        let changes_unwritten = |name| {
            let fact = vocabulary.declaration_or_any(Some(name));
            fact.half_life.is_some() || fact.drain.is_some() || fact.custom == Some(Custom::Computed)
        };
        action.needs_fade = own.is_scripted || own.facts.keys().any(changes_unwritten);
        for rule in action.all_rules() {
            all.terms(&rules[rule.index()].when);
        }
    }
    for goal in &agency.goals {
        all.terms(&rules[goal.rule.index()].when);
        all.conditions(goal.aim.terms.iter().chain(goal.methods.iter().filter_map(|plan| plan.when.as_ref())));
    }
    for effect in rules.iter().filter(|rule| rule.is_task()).flat_map(|rule| rule.effects.remember.iter()) {
        if let Some(value) = effect.change.value() {
            all.value(value);
        }
    }
    (agency.needed, agency.planned_on) = (needed.facts, all.facts);
}

/// Whether an event could bear on a goal without writing one of the `watched` facts.
fn may_change_unnoticed(
    agency: &Agency,
    watched: &Reads<'_>,
    rules: &[Rule],
    vocabulary: &Vocabulary,
    purposes: &Purposes,
) -> bool {
    let mut starting = Reads::new(vocabulary);
    for goal in agency.goals.iter().filter(|goal| goal.starts_itself) {
        starting.terms(&rules[goal.rule.index()].when);
        if let Some((_, threshold)) = &goal.need {
            starting.value(threshold);
        }
    }
    let has_source = |name: &Name| purposes.of(name).source().is_some();
    let goes_unnoticed =
        |name: &Name| !watched.facts.contains_key(name) || vocabulary.declaration_or_any(Some(name)).drain.is_some();
    [watched, &starting].iter().any(|reads| reads.is_scripted || !reads.played.is_empty())
        || watched.facts.keys().any(has_source)
        || starting.facts.keys().any(goes_unnoticed)
}
