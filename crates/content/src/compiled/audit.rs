//! A checksum only shows that a pack is as somebody wrote it. These checks hold it to what a running world takes for
//! granted: each number is of something that is there, and nothing refers to itself.

use quipwright_lang::facts::{Declaration, Purpose};
use quipwright_lang::{Score, limits};
use quipwright_program::mind::agency::{Action, Agency, Goal};
use quipwright_program::mind::resources::Multiplier;
use quipwright_program::mind::{Feel, Minds};
use quipwright_program::{Contents, Deck, DeckId, Effects, Rule};

use crate::expansion::{self, Expansion, check_expansions};
use crate::report::Report;
use crate::source::Place;

pub(super) fn require(holds: bool, part: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(part)
}

fn are_in<'a, T, Id: Copy + TryInto<usize> + 'a>(table: &[T], ids: impl IntoIterator<Item = &'a Id>) -> bool {
    ids.into_iter().all(|&id| id.try_into().is_ok_and(|index| index < table.len()))
}

/// What a rule or a deck may refer to.
pub(super) struct Bounds {
    pub(super) rules: usize,
    pub(super) decks: usize,
    files: usize,
    emotions: usize,
    /// In order.
    groups: Vec<DeckId>,
}

impl Bounds {
    fn admit_feel(&self, feel: &Feel) -> bool {
        feel.iter().all(|(emotion, _)| (*emotion as usize) < self.emotions)
    }

    fn admit_effects(&self, effects: &Effects) -> bool {
        effects.stirring.as_ref().is_none_or(|stirring| self.admit_feel(&stirring.feel))
    }

    pub(super) fn admit_deck(&self, deck: &Deck) -> bool {
        deck.groups().all(|group| self.groups.binary_search(&group).is_ok())
            && deck.lines.iter().all(|line| self.admit_effects(&line.effects))
    }

    pub(super) fn admit_rule(&self, rule: &Rule) -> bool {
        let is_score = |score: Score| score.to_number().abs() <= limits::SCORE;
        let mut prospects = rule.reaction.iter().flat_map(|reaction| reaction.expect.iter().chain(&reaction.suggest));
        rule.number.index() < self.rules
            && (rule.file as usize) < self.files
            && rule.decks().all(|deck| deck.index() < self.decks)
            && is_score(rule.bonus)
            && rule.when.iter().chain(&rule.prefer).all(|term| is_score(term.weight))
            && rule.variables.as_ref().is_none_or(|own| {
                own.names.len() == own.among.len()
                    && own.each <= own.names.len()
                    && own.names.len() <= limits::VARIABLES
            })
            && self.admit_effects(&rule.effects)
            && prospects.all(|prospect| self.admit_feel(&prospect.feel))
    }
}

/// Checks all that is unpacked at once, and gives the bounds for the rest.
pub(super) fn contents(
    contents: &Contents,
    rules: usize,
    decks: usize,
    reactions: &[Rule],
    groups: &[(DeckId, Deck)],
) -> Result<Bounds, &'static str> {
    let Contents { vocabulary, languages, minds, files, .. } = contents;
    let emotions = minds.as_ref().map_or(0, |minds| minds.emotions.len());
    let bounds =
        Bounds { rules, decks, files: files.len(), emotions, groups: groups.iter().map(|(at, _)| *at).collect() };
    require(vocabulary.is_sound() && vocabulary.characters.len() == contents.characters.len(), "names")?;
    require(vocabulary.facts.iter().all(|(_, fact)| is_sound_fact(fact, contents)), "facts")?;
    let is_sound = |rule: &Rule| {
        bounds.admit_rule(rule)
            && minds.as_ref().is_some_and(|minds| rule.influence().is_none() || is_sound_influence(rule, &minds.agency))
    };
    require(rules <= limits::RULES && (rules == 0 || !files.is_empty()) && reactions.iter().all(is_sound), "rules")?;
    require(bounds.groups.is_sorted() && groups.iter().all(|(_, deck)| bounds.admit_deck(deck)), "lines")?;
    let count = languages.translations.len();
    let comes_to_an_end = |first| {
        let parent = |at: &usize| Some(usize::from(languages.translations.get(*at)?.parent?));
        std::iter::successors(Some(first), parent).enumerate().all(|(depth, at)| depth < count && at < count)
    };
    require(count <= limits::LANGUAGES && (0..count).all(comes_to_an_end), "translations")?;
    require(minds.as_ref().is_none_or(|minds| are_sound_minds(minds, rules)), "minds")?;
    require(definitions_end(contents, groups), "definitions").map(|()| bounds)
}

fn definitions_end(contents: &Contents, groups: &[(DeckId, Deck)]) -> bool {
    let mut facts = expansion::of_vocabulary(contents, |_| Place::default());
    // As when rule files are read, facts count toward the limits only where there are formulas.
    if contents.vocabulary.derivations.is_empty() {
        for fact in facts.iter_mut().skip(contents.vocabulary.conditions.len()) {
            (fact.size, fact.depth) = (0, 0);
        }
    }

    let expansion = |(_, deck): &(DeckId, Deck)| {
        let refers_to = deck.groups().map(|group| groups.partition_point(|(other, _)| *other < group)).collect();
        Expansion { name: "", place: Place::default(), size: 1, depth: 1, refers_to }
    };
    [facts, groups.iter().map(expansion).collect()]
        .iter()
        .all(|all| !check_expansions(all, &mut Report::default()).contains(&false))
}

fn is_sound_fact(fact: &Declaration, contents: &Contents) -> bool {
    let minds = contents.minds.as_deref();
    are_in(&contents.vocabulary.derivations, &fact.derivation)
        && fact.range.is_none_or(|(low, high)| low <= high)
        && match fact.purpose {
            Purpose::Emotion(emotion) => minds.is_some_and(|minds| are_in(&minds.emotions, [&emotion])),
            Purpose::Want(goal) => minds.is_some_and(|minds| are_in(&minds.agency.goals, [&goal])),
            Purpose::Role(role) => minds.is_some_and(|minds| are_in(&minds.agency.roles, [&role])),
            _ => true,
        }
}

fn is_sound_influence(rule: &Rule, agency: &Agency) -> bool {
    let (table, variables) = (&agency.influences, rule.parameters().len());
    table.rules.get(rule.number.index()).is_some_and(|packed| {
        let uses = table.uses.get(packed.uses.start as usize..packed.uses.end as usize);
        are_in(&table.parts, [&packed.parts])
            && packed.has_variables == rule.variables.is_some()
            && packed.weight.is_none_or(|weight| weight.to_number().abs() <= limits::SCORE)
            && uses.is_some_and(|uses| {
                uses.len() == rule.when.len()
                    && uses.iter().all(|own| {
                        are_in(&table.tests, [&own.test]) && own.due.is_none_or(|due| usize::from(due) <= variables)
                    })
            })
    })
}

fn are_sound_minds(Minds { emotions, moods, agency, .. }: &Minds, rules: usize) -> bool {
    let Agency { actions, goals, roles, resources, .. } = agency;
    let are_sound_products =
        |product: &Vec<Multiplier>| product.iter().all(|factor| are_in(&resources.all, &factor.resources));
    let is_sound_action = |action: &Action| {
        action.outcomes.iter().map(|outcome| outcome.rule).chain([action.rule]).all(|rule| rule.index() < rules)
            && are_in(actions, action.answer.iter().flat_map(|(_, options)| options).chain(&action.needs.means))
            && are_in(&resources.all, &action.resources)
            && action.outcomes.iter().map(|outcome| &outcome.odds).chain([&action.worth]).all(are_sound_products)
            && (!action.is_offer || action.outcomes.len() == 2)
    };
    let is_sound_goal = |goal: &Goal| {
        goal.rule.index() < rules
            && are_in(roles, &goal.roles)
            && are_in(actions, &goal.aim.means)
            && are_in(
                goals,
                goal.methods.iter().flat_map(|method| &method.steps).map(|call| &call.goal).chain(&goal.inhibits),
            )
            && goal.measure.as_ref().is_none_or(|measure| measure.range.0 <= measure.range.1)
    };
    emotions.iter().all(|emotion| {
        are_in(emotions, &emotion.opposite)
            && [&emotion.feeds, &emotion.biases].iter().all(|each| each.len() == moods.len())
    }) && actions.len() <= goals.len()
        && actions.iter().all(is_sound_action)
        && goals.iter().all(is_sound_goal)
        && are_in(goals, agency.goal_by_name.values().chain(&agency.soft_goals).chain(&agency.wishes))
        && roles.iter().all(|role| {
            are_in(goals, role.categories.iter().flat_map(|(_, own)| own).chain(&role.goals))
                && are_in(roles, &role.ancestors)
        })
        && are_in(actions, resources.activities.iter().chain(&resources.plans))
        && are_in(&resources.all, resources.by_name.values())
        && resources.all.iter().all(|resource| {
            are_in(&resources.all, &resource.parents)
                && resource
                    .states
                    .iter()
                    .map(|(_, odds)| odds)
                    .chain(resource.adds.iter().flatten())
                    .all(are_sound_products)
        })
}
