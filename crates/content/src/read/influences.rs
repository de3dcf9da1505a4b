//! Reads `influences`, and works out which of their terms can share a result.

use std::collections::HashMap;

use quipwright_lang::facts::{Name, NameMap, Purpose, Value, did_you_mean, fold};
use quipwright_lang::{Builtin, Condition, FactRef, Owner, Score, Vocabulary};
use quipwright_program::mind::agency::Way;
use quipwright_program::mind::influences::{Packed, Test, Use};
use quipwright_program::mind::{Influence, Minds, Reaction, Topic};
use quipwright_program::{Contents, Rule};

use super::Reader;
use super::fields::Fields;
use super::outline::Item;
use super::reads::Reads;
use crate::forms::keys;
use crate::map::{Role, Space};

/// Sorts the facts that a term reads.
struct Sorter<'a> {
    vocabulary: &'a Vocabulary,
    target: &'a Name,
    /// All that come with an action or a goal that is being weighed.
    event_facts: &'a NameMap<()>,
    variable: Option<Name>,
    found: Test,
}

impl Sorter<'_> {
    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Named(_, index) => self.condition(&self.vocabulary.conditions[*index as usize].condition),
            Condition::Script(_) | Condition::Played(..) => self.found.on_more = true,
            _ if condition.parts().is_empty() => condition.each_fact(&mut |fact| self.fact(fact)),
            _ => condition.parts().iter().for_each(|part| self.condition(part)),
        }
    }

    fn fact(&mut self, fact: &FactRef) {
        if fact.name.is_variable() {
            self.found.on_variable = true;
            self.found.on_more |= self.variable.replace(fact.name.clone()).is_some_and(|other| other != fact.name);
        } else if fact.name == *self.target && fact.is_plain() {
            self.found.on_target = true;
        } else {
            let mut reads = Reads::new(self.vocabulary);
            reads.named(&fact.name, false);
            let purpose = |name: &Name| self.vocabulary.declaration(name).map(|fact| fact.purpose);
            let is_of_event =
                |name: &Name| self.event_facts.contains_key(name) || matches!(purpose(name), Some(Purpose::Stock(_)));
            self.found.on_more |= reads.is_scripted || reads.facts.keys().any(is_of_event);
            let is_anyones = matches!(purpose(&fact.name), Some(Purpose::History(_)));
            // In a formula of the world's, bare names are the speaker's.
            let is_worked_out = matches!(fact.owner, Owner::World) && reads.facts.len() > 1;
            self.found.on_speaker |= (matches!(fact.owner, Owner::Speaker) && !is_anyones) || is_worked_out;
        }
    }
}

/// Whether anything that the rule is `on` has that part.
fn has_part(rule: &Rule, part: &Name, minds: &Minds, contents: &Contents) -> bool {
    (0..).zip(&minds.agency.goals).any(|(number, goal)| {
        let is_offer = minds.agency.actions.get(number).is_some_and(|action| action.is_offer);
        let is_argument =
            contents.rules[goal.rule as usize].parameters().iter().any(|own| own.folded()[1..] == *part.folded());
        let is_named =
            || Topic::new(goal.name.clone(), &contents.vocabulary.names).names().any(|name| rule.on.contains(name));
        (*part == minds.terms.doer || is_argument || (is_offer && *part == minds.terms.target)) && is_named()
    })
}

impl Reader {
    pub(super) fn influence(&mut self, item: &Item<'_>, fields: &Fields<'_>) -> Rule {
        let (number, place) = (self.contents.rules.len() as u32, item.body.place());
        let (errors, variables) = (self.report.errors(), self.variables(fields));
        let mut when: Vec<_> =
            self.trait_term(item).into_iter().chain(self.terms(fields.get(keys::WHEN), true)).collect();
        self.place_terms(&mut when, variables.as_deref(), fields, errors);
        when.sort_by_key(|term| (term.needs, self.contents.vocabulary.is_scripted(&term.condition)));
        // The weight counts once whoever stands for an `any` variable, so it cannot read one.
        self.variables = Some(variables.iter().flat_map(|own| &own.names[..own.each]).cloned().collect());
        let weight = self.amount_or(fields.get(keys::WEIGHT), "`weight`", 0.0);
        self.variables = Some(Vec::new());
        for (key, what) in
            [(keys::INFLUENCE_ON, "the goal or the action that it is about"), (keys::WEIGHT, "what it adds")]
        {
            if fields.get(key).is_none() && self.report.errors() == errors {
                self.report.error("missing-key", place, format!("an influence needs `{key}`, {what}"));
            }
        }
        let mut parts = self.alternatives(fields.get(keys::INFLUENCE_AS), "a part");
        parts.extend(self.contents.minds.as_ref().filter(|_| parts.is_empty()).map(|minds| minds.terms.doer.clone()));
        let influence = Influence { weight, parts: parts.into_boxed_slice() };
        self.mark_items(Role::Named(Space::Events), fields.get(keys::INFLUENCE_ON));
        self.places.insert(number, fields.get(keys::INFLUENCE_ON).map_or(place, |on| on.place()));
        let line = item.body.source().line_number(place.start as usize) as u32;
        Rule {
            on: self.alternatives(fields.get(keys::INFLUENCE_ON), "a goal or an action"),
            who: self.speakers(fields.get(keys::WHO)),
            when: when.into(),
            variables,
            tags: self.names(fields.get(keys::TAGS), "a tag").into_boxed_slice(),
            reaction: Some(Box::new(Reaction { influence: Some(influence), ..Reaction::default() })),
            ..Rule::for_task(Name::from(item.name.map_or("", |(id, _)| id)), number, place.file, line)
        }
    }

    pub(super) fn survey_influences(&mut self) {
        self.check_influences();
        self.check_weighing();
        let Contents { minds: Some(minds), rules, vocabulary, .. } = &mut self.contents else { return };
        if self.report.errors() > 0 {
            return;
        }
        let mut event_facts = self.step_facts.clone();
        let always = [vocabulary.builtin_name(Builtin::On), vocabulary.builtin_name(Builtin::From), &minds.terms.to];
        event_facts.extend(always.map(|name| (name.clone(), ())));
        let (mut numbers, mut topics) = (HashMap::<_, u32, foldhash::fast::RandomState>::default(), NameMap::default());
        let (table, mut part_lists) =
            (&mut minds.agency.influences, HashMap::<_, u32, foldhash::fast::RandomState>::default());
        for (rule, influence) in rules.iter().filter_map(|rule| Some((rule, rule.influence()?))) {
            topics.extend(rule.on.iter().map(|name| (name.clone(), ())));
            let first = table.uses.len() as u32;
            for term in &rule.when {
                let (condition, is_negated) = match &term.condition {
                    Condition::Not(inner) => (&**inner, true),
                    plain => (plain, false),
                };
                // Scripts all print alike.
                let text = (
                    fold(&condition.to_string()).into_owned(),
                    vocabulary.is_scripted(condition).then_some(table.uses.len()),
                );
                let test = *numbers.entry(text).or_insert_with(|| {
                    let found = Test {
                        condition: condition.clone(),
                        on_speaker: false,
                        on_target: false,
                        on_variable: false,
                        on_more: false,
                    };
                    let mut sorter = Sorter {
                        vocabulary,
                        target: &minds.terms.to,
                        event_facts: &event_facts,
                        variable: None,
                        found,
                    };
                    sorter.condition(condition);
                    table.tests.push(sorter.found);
                    table.tests.len() as u32 - 1
                });
                table.uses.push(Use { test, is_negated, due: Some(term.needs) });
            }
            let parts = *part_lists.entry(&influence.parts).or_insert_with(|| {
                table.parts.push(influence.parts.clone());
                table.parts.len() as u32 - 1
            });
            let weight = influence.weight.constant().and_then(Value::as_number).map(Score::from_number);
            table.rules.resize(rule.number as usize, Packed::default());
            table.rules.push(Packed {
                uses: first..table.uses.len() as u32,
                parts,
                has_variables: rule.variables.is_some(),
                weight,
            });
        }
        let agency = &mut minds.agency;
        let is_wish =
            |goal: &u32| Topic::new(agency.goals[*goal as usize].name.clone(), &vocabulary.names).is_in(&topics);
        // An action counts too, where a goal picks it with no wish between.
        let plans = agency.goals.iter().filter(|goal| goal.way == Some(Way::Influence)).flat_map(|goal| &goal.methods);
        let direct =
            plans.filter_map(|plan| plan.steps.first()).filter(|step| step.args.is_empty()).map(|step| step.goal);
        let mut wishes: Vec<_> =
            (agency.actions.len() as u32..agency.goals.len() as u32).chain(direct).filter(is_wish).collect();
        wishes.sort_by_key(|goal| agency.goals[*goal as usize].name.folded());
        wishes.dedup();
        agency.wishes = wishes;
        agency.actions.iter_mut().for_each(|action| action.is_game |= action.event.is_in(&topics));
        agency.has_games = agency.actions.iter().any(|action| action.is_game);
    }

    /// Warns of an offer that is always refused, and of a wish whose influences no choice takes notice of.
    fn check_weighing(&mut self) {
        let contents = &self.contents;
        let Some(Minds { agency, terms, .. }) = contents.minds.as_deref().filter(|_| self.report.errors() == 0) else {
            return;
        };
        let [for_doers, for_targets] = [&[&terms.doer][..], &[&terms.target, &terms.to]].map(|parts| {
            let rules = contents
                .rules
                .iter()
                .filter(|rule| rule.influence().is_some_and(|own| own.parts.iter().any(|part| parts.contains(&part))));
            rules.flat_map(|rule| &rule.on).map(|name| (name.clone(), ())).collect::<NameMap<()>>()
        });
        let calls =
            |goal: usize| agency.goals[goal].methods.iter().flat_map(|plan| &plan.steps).map(|call| call.goal as usize);
        let mut open: Vec<_> =
            (0..agency.goals.len()).filter(|goal| agency.goals[*goal].way == Some(Way::Influence)).collect();
        let (mut is_called, mut is_weighed) = (vec![false; agency.goals.len()], vec![false; agency.goals.len()]);
        (0..agency.goals.len()).flat_map(calls).for_each(|called| is_called[called] = true);
        while let Some(goal) = open.pop() {
            open.extend(calls(goal).filter(|called| {
                !std::mem::replace(&mut is_weighed[*called], true) && agency.goals[*called].way.is_none()
            }));
        }
        for (number, goal) in agency.goals.iter().enumerate() {
            let (topic, name) = (Topic::new(goal.name.clone(), &contents.vocabulary.names), &goal.name);
            let place = self.places.get(&goal.rule).copied().unwrap_or_default();
            if agency.actions.get(number).is_some_and(|action| action.is_offer) && !topic.is_in(&for_targets) {
                self.report
                    .warning(
                        "missing-key",
                        place,
                        format!("`{name}` is always refused, unless the game reports otherwise"),
                    )
                    .hint(format!("add an influence with `on: {name}` and `as: target`"));
            } else if is_called[number] && !is_weighed[number] && topic.is_in(&for_doers) {
                self.report
                    .warning(
                        "missing-key",
                        place,
                        format!("the influences on `{name}` have no say in whether it is chosen"),
                    )
                    .advise("give the goal that calls for it `choose: influence`");
            }
        }
    }

    /// An influence that nothing could ever weigh is an error.
    fn check_influences(&mut self) {
        let contents = &self.contents;
        let Some(minds) = contents.minds.as_ref().filter(|_| self.report.errors() == 0) else { return };
        let topics: Vec<_> =
            minds.agency.goals.iter().map(|goal| Topic::new(goal.name.clone(), &contents.vocabulary.names)).collect();
        let known: NameMap<()> = topics.iter().flat_map(Topic::names).map(|name| (name.clone(), ())).collect();
        let mut checked = std::collections::HashSet::<_, foldhash::fast::RandomState>::default();
        for (rule, influence) in contents.rules.iter().filter_map(|rule| Some((rule, rule.influence()?))) {
            let place = self.places.get(&rule.number).copied().unwrap_or_default();
            self.report.rule = Some(rule.number);
            if let Some(name) = rule.on.iter().find(|name| !known.contains_key(*name)) {
                let answer =
                    name.folded().rsplit_once('.').filter(|(action, _)| known.contains_key(&Name::from(*action)));
                let hint =
                    did_you_mean(name.as_str(), known.keys().map(Name::as_str).filter(|_| self.report.wants_hints()));
                let hint = hint.or(answer
                    .map(|(action, _)| format!("for the answer to an offer, write `on: {action}` and `as: target`")));
                self.report
                    .error("unknown-action", place, format!("there is no action or goal called `{name}`"))
                    .hint(hint);
            } else if !checked.contains(&(&rule.on, &influence.parts)) {
                match influence.parts.iter().find(|part| !has_part(rule, part, minds, contents)) {
                    Some(part) => {
                        let message = format!("nothing that this influence is `on` has the part `{part}`");
                        let hint = "`as` is `doer`, the `target` of an action with `offer: true`, or one of its `args`";
                        self.report.error("bad-value", place, message).advise(hint);
                    }
                    None => _ = checked.insert((&rule.on, &influence.parts)),
                }
            }
        }
        self.report.rule = None;
    }
}
