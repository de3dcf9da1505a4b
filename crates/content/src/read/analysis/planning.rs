//! Works out which actions could serve each aim, and which facts goals depend on.

use quipwright_lang::facts::{Name, NameMap, Purpose};
use quipwright_lang::{Among, Formula, Vocabulary};
use quipwright_program::mind::agency::{Agency, Goal, GoalKind};
use quipwright_program::{Contents, Rule};

use crate::read::Reads;

pub fn survey_agency(contents: &mut Contents) {
    let Contents { minds: Some(minds), rules, vocabulary, .. } = contents else { return };

    let (agency, vocabulary) = (&mut minds.agency, &*vocabulary);
    let (mut writers, mut reads) = (NameMap::<Vec<u32>>::default(), Vec::new());
    for (number, action) in (0..).zip(&agency.actions) {
        let answers =
            action.answer.iter().flat_map(|(_, options)| options).map(|option| agency.actions[*option as usize].rule);
        let mut read = Reads::new(vocabulary);
        action.needs.terms.iter().for_each(|term| read.condition(term));
        for rule in [action.rule]
            .into_iter()
            .chain(action.outcomes.iter().map(|outcome| outcome.rule))
            .chain(answers)
            .map(|rule| &rules[rule as usize])
        {
            rule.when.iter().filter(|_| rule.number != action.rule).for_each(|term| read.condition(&term.condition));
            for effect in &rule.effects.remember {
                let excluded = &vocabulary.declaration_or_any(Some(&effect.fact.name)).excludes;
                for written in excluded.iter().chain([&effect.fact.name]) {
                    writers.entry(written.clone()).or_default().push(number);
                }
                effect.change.value().into_iter().for_each(|value| read.value(value));
            }
        }
        reads.push(read.facts);
    }
    agency.fluents = writers.keys().map(|name| (name.clone(), ())).collect();
    for (name, _) in vocabulary.facts.iter().filter(|(name, _)| !writers.contains_key(name) && !writers.is_empty()) {
        let can_be_written_out = vocabulary.derivation(name).is_some_and(|own| {
            own.any.is_none()
                && own.shifts.is_empty()
                && own.cases.iter().all(|(_, formula)| matches!(formula, Formula::Value(_)))
        });
        let mut read = Reads::new(vocabulary);
        read.named(name, false);
        if can_be_written_out && read.facts.keys().any(|read| writers.contains_key(read)) {
            agency.derived_fluents.insert(name.clone(), ());
        }
    }
    let names: Vec<_> = agency.actions.iter().map(|action| action.event.name.clone()).collect();
    let aims = agency
        .actions
        .iter_mut()
        .map(|action| &mut action.needs)
        .chain(agency.goals.iter_mut().map(|goal| &mut goal.aim));
    for aim in aims {
        let (mut read, allowed) = (Reads::new(vocabulary), std::mem::take(&mut aim.means));
        aim.terms.iter().for_each(|term| read.condition(term));
        let (mut open, mut is_taken): (Vec<_>, _) = (read.facts.keys().cloned().collect(), vec![false; reads.len()]);
        while let Some(fact) = open.pop() {
            for action in
                writers.get(&fact).into_iter().flatten().filter(|action| allowed.is_empty() || allowed.contains(action))
            {
                if !std::mem::replace(&mut is_taken[*action as usize], true) {
                    open.extend(
                        reads[*action as usize]
                            .keys()
                            .filter(|name| read.facts.insert((*name).clone(), false).is_none())
                            .cloned(),
                    );
                    aim.means.push(*action);
                }
            }
        }
        // By name, so that the order of files cannot pick between plans of one cost.
        aim.means.sort_by_key(|action| names[*action as usize].folded());
    }
    survey_values(agency, &rules.read, vocabulary);
    agency.is_plain = agency.valued.is_empty()
        && agency.things.values().all(|thing| thing.ratings.is_empty())
        && agency.actions.iter().all(|action| {
            let is_felt =
                action.event.is_in(&minds.reacted_to) || rules[action.rule as usize].effects.stirring.is_some();
            action.ratings.is_empty() && action.outcomes.is_empty() && action.answer.is_none() && !is_felt
        });
}

fn survey_values(agency: &mut Agency, rules: &[Rule], vocabulary: &Vocabulary) {
    let (mut valued, mut watched) = (Reads::new(vocabulary), Reads::new(vocabulary));
    for role in &agency.roles {
        role.rewards.iter().for_each(|(fact, _)| valued.named(&fact.name, false));
        watched.named(&role.name, false);
    }
    for goal in agency.goals.iter().filter(|goal| goal.kind != GoalKind::Soft) {
        let reads = if goal.kind == GoalKind::Interest { &mut valued } else { &mut watched };
        goal.aim.terms.iter().for_each(|term| reads.condition(term));
        rules[goal.rule as usize]
            .when
            .iter()
            .filter(|_| goal.starts_itself)
            .for_each(|term| watched.condition(&term.condition));
        [&goal.wanted, &goal.commanded, &goal.status]
            .into_iter()
            .chain(goal.need.as_ref().map(|(level, _)| level))
            .for_each(|fact| watched.named(fact, false));
    }
    agency.actions.iter().filter_map(|action| action.until.as_ref()).for_each(|until| watched.condition(until));
    for (switch, _) in
        vocabulary.facts.iter().filter(|(_, fact)| fact.purpose == Purpose::Switch && !agency.goals.is_empty())
    {
        watched.named(switch, switch.is_world_fact());
    }
    let fades = |name: &Name| {
        vocabulary
            .declaration(name)
            .is_some_and(|fact| fact.half_life.is_some() || matches!(fact.purpose, Purpose::Emotion(_)))
    };
    let is_cast = |among: &Among| !matches!(among, Among::Words(_));
    let ranges_over_cast = |goal: &Goal| {
        goal.starts_itself && rules[goal.rule as usize].variables.iter().flat_map(|own| &own.among).any(is_cast)
    };
    let is_anothers = |(name, is_shared): (&Name, &bool)| {
        (*is_shared && !name.is_world_fact())
            || vocabulary.derivation(name).and_then(|own| own.any.as_ref()).is_some_and(|(_, among)| is_cast(among))
    };
    agency.watches_cast = agency.goals.iter().any(ranges_over_cast) || watched.facts.iter().any(is_anothers);
    agency.is_timed = watched.facts.keys().any(fades);
    agency.heeds_events = agency.is_timed || may_change_unnoticed(agency, &watched, rules, vocabulary);
    (agency.valued, agency.watched) = (valued.facts.into_keys().map(|name| (name, ())).collect(), watched.facts);
}

/// Whether an event could bear on a goal without writing one of the `watched` facts.
fn may_change_unnoticed(agency: &Agency, watched: &Reads<'_>, rules: &[Rule], vocabulary: &Vocabulary) -> bool {
    let mut starting = Reads::new(vocabulary);
    for goal in agency.goals.iter().filter(|goal| goal.starts_itself) {
        rules[goal.rule as usize].when.iter().for_each(|term| starting.condition(&term.condition));
        goal.need.iter().for_each(|(_, threshold)| starting.value(threshold));
    }
    let has_source = |name: &Name| vocabulary.declaration_or_any(Some(name)).purpose.source().is_some();
    let goes_unnoticed =
        |name: &Name| !watched.facts.contains_key(name) || vocabulary.declaration_or_any(Some(name)).drain.is_some();
    [watched, &starting].iter().any(|reads| reads.is_scripted || reads.asks_what_played)
        || watched.facts.keys().any(has_source)
        || starting.facts.keys().any(goes_unnoticed)
}
