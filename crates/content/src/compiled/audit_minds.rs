//! The part of [`audit`](super::audit) that is about minds.

use quipwright_lang::limits;
use quipwright_program::mind::agency::{Action, Agency, ChoiceMethod, Goal};
use quipwright_program::mind::practices::Stage;
use quipwright_program::mind::resources::Multiplier;
use quipwright_program::mind::{Feel, Minds, Purpose, Trigger};
use quipwright_program::{Contents, Effects, Rule};

use super::audit_ids::are_in;

/// What a rule or a line may refer to in a mind.
pub(super) struct MindBounds {
    emotions: usize,
}

impl MindBounds {
    /// Checks the minds, their facts, and their `reactions` among all the `rules`.
    pub(super) fn of(contents: &Contents, reactions: &[Rule], rules: usize) -> Option<Self> {
        let Some(minds) = contents.minds.as_deref() else {
            return (reactions.is_empty() && contents.purposes.iter().next().is_none()).then_some(Self { emotions: 0 });
        };
        let is_sound = are_sound_minds(minds, rules)
            && are_sound_stories(minds, rules)
            && contents.purposes.iter().all(|purpose| is_sound_purpose(purpose, minds))
            && minds.triggers.iter().all(|trigger| is_sound_trigger(trigger, reactions))
            && reactions.iter().all(|rule| rule.influence().is_none() || is_sound_influence(rule, &minds.agency));
        is_sound.then_some(Self { emotions: minds.emotions.len() })
    }

    fn admit_feel(&self, feel: &Feel) -> bool {
        feel.iter().all(|(emotion, _)| emotion.index() < self.emotions)
    }

    pub(super) fn admit_effects(&self, effects: &Effects) -> bool {
        effects.mind_effects.as_ref().is_none_or(|mind_effects| self.admit_feel(&mind_effects.feel))
    }

    pub(super) fn admit_rule(&self, rule: &Rule) -> bool {
        let mut prospects = rule.reaction.iter().flat_map(|reaction| reaction.expect.iter().chain(&reaction.suggest));
        self.admit_effects(&rule.effects) && prospects.all(|prospect| self.admit_feel(&prospect.feel))
    }
}

fn is_sound_purpose(purpose: Purpose, minds: &Minds) -> bool {
    match purpose {
        Purpose::Emotion(emotion) => are_in(&minds.emotions, [&emotion]),
        Purpose::Want(goal) => are_in(&minds.agency.goals, [&goal]),
        Purpose::Role(role) => are_in(&minds.agency.roles, [&role]),
        Purpose::Pattern(pattern, _) => are_in(&minds.patterns.all, [&pattern]),
        Purpose::PracticeRole(practice) | Purpose::PracticeStage(practice) => are_in(&minds.practices.all, [&practice]),
        _ => true,
    }
}

fn are_sound_stories(Minds { patterns, practices, .. }: &Minds, rules: usize) -> bool {
    let is_sound_stage = |stage: &Stage| stage.timeout > 0 && stage.duties.iter().all(|(_, norm)| norm.index() < rules);
    are_in(&patterns.all, patterns.by_event.values().flatten())
        && are_in(&practices.all, practices.by_event.values().flatten())
        && practices.all.iter().flat_map(|practice| &practice.stages).all(is_sound_stage)
}

/// The reactions are in the order of their numbers.
fn is_sound_trigger(trigger: &Trigger, reactions: &[Rule]) -> bool {
    let place = reactions.binary_search_by_key(&trigger.rule, |rule| rule.number);
    place.is_ok_and(|place| are_in(&reactions[place].when, &trigger.guards))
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
        action.all_rules().all(|rule| rule.index() < rules)
            && are_in(actions, action.answers().iter().chain(&action.needs.means))
            && are_in(&resources.all, &action.resources)
            && action.outcomes.iter().map(|outcome| &outcome.odds).chain([&action.worth]).all(are_sound_products)
            && action.motives <= action.worth.len()
            && (!action.is_offer || action.outcomes.len() == 2)
    };
    let is_sound_goal = |goal: &Goal| {
        let called = goal.methods.iter().flat_map(|method| &method.steps).map(|call| &call.goal);
        goal.rule.index() < rules
            && are_in(roles, &goal.roles)
            && !matches!(goal.way, Some(ChoiceMethod::Way(way)) if !are_in(&agency.ways, [&way]))
            && are_in(actions, &goal.aim.means)
            && (goal.horizon.is_none() || are_in(actions, called.clone()))
            && are_in(goals, called.chain(&goal.inhibits))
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
            let mut products = resource.states.iter().map(|(_, odds)| odds).chain(resource.adds.iter().flatten());
            are_in(&resources.all, &resource.parents) && products.all(are_sound_products)
        })
}
