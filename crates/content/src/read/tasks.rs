//! What actions and goals, which are together called tasks, have in common.

use quipwright_lang::facts::{Declaration, FactType, Name, NameMap, Value, did_you_mean};
use quipwright_lang::{is_word, limits};
use quipwright_program::mind::agency::Agency;
use quipwright_program::mind::{GoalId, Purpose};
use quipwright_program::{Rule, RuleId, Variables};

use super::Reader;
use super::conditions::Scoring;
use super::fields::Fields;
use super::outline::Outline;
use super::variables::count_variables;
use crate::forms::keys;
use crate::map::{Role, Space};
use crate::yaml::Node;

const STATUSES: [&str; 4] = ["pursuing", "suspended", "done", "failed"];

/// Which tasks a name may refer to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TaskKind {
    Action,
    ActionOrGoal,
}

impl Reader {
    pub(super) fn agency_mut(&mut self) -> Option<&mut Agency> {
        Some(&mut self.contents.minds.as_mut()?.agency)
    }

    /// Numbers the tasks, and declares the facts `wants.x`, `commanded.x` and `status.x` for each task `x`.
    pub(super) fn declare_tasks(&mut self, outline: &Outline<'_>) {
        let mut places = NameMap::default();
        let statuses: Vec<_> = STATUSES.iter().map(|status| Value::Text(self.intern(status))).collect();
        for (text, key, body) in outline.actions.named().chain(outline.goals.named()) {
            let (name, number) = (self.intern(text), GoalId::new(places.len()));
            let what = if self.tasks.is_action(number) { "an action" } else { "a goal" };
            self.mark_node(Role::Declared(Space::Events, what), key);
            if let Some(first) = places.insert(name.clone(), key.place()) {
                self.report
                    .error("name-clash", key.place(), format!("`{text}` is both an action and a goal"))
                    .first_at(first);
            } else if !is_word(text) {
                self.report
                    .error("bad-value", key.place(), format!("no plan could name `{text}`"))
                    .advise("use letters, digits, `_` and `.`");
            } else if places.len() + outline.roles.len() > limits::TASKS {
                self.report.error(
                    "limit",
                    key.place(),
                    format!("a rulebook holds at most {} actions, goals and roles", limits::TASKS),
                );
                return;
            }
            let count = body.verbatim(keys::ARGS).map_or(0, count_variables);
            for word in ["wants", "commanded", "status"] {
                let fact = self.intern(&format!("{word}.{text}"));
                let declaration = Declaration { arguments: Some(count..=count), ..Declaration::default() };
                *self.contents.vocabulary.declaration_mut(&fact) = match word {
                    "status" => Declaration { holds: FactType::OneOf(statuses.clone()), ..declaration },
                    _ => Declaration { holds: FactType::Flag, default: Some(Value::Flag(false)), ..declaration },
                };
                if word != "status" {
                    self.contents.set_purpose(&fact, Purpose::Want(number));
                }
            }
            if let Some(agency) = self.agency_mut() {
                agency.goal_by_name.entry(name.clone()).or_insert(number);
            }
            let args = body
                .verbatim(keys::ARGS)
                .into_iter()
                .flat_map(Node::items)
                .flat_map(|item| item.pairs().map(|(key, _)| key).chain([item]));
            self.tasks.add_arguments(args.filter_map(Node::text));
            let plans = body.verbatim(keys::PLANS).into_iter().flat_map(Node::items);
            for rated in plans.chain([body]) {
                self.declare_scales(rated);
            }
        }
        if !places.is_empty() {
            for word in ["progress", "progress.begun", "progress.made", "progress.done", "progress.failed"] {
                let event = self.intern(word);
                self.events.add(event);
            }
        }
        self.declare_roles(&outline.roles);
    }

    /// The number of the task of this name, which stands in `node`.
    pub(super) fn find_task(&mut self, name: &Name, node: Node<'_>, kind: TaskKind) -> Option<GoalId> {
        if let Some(start) = node.text().and_then(|text| text.find(name.as_str())) {
            self.mark(Role::Named(Space::Events), name, node.place_of(start..start + name.as_str().len()));
        }
        let known = &self.contents.minds.as_ref()?.agency.goal_by_name;
        let fits = |number: &GoalId| kind == TaskKind::ActionOrGoal || self.tasks.is_action(*number);
        let found = known.get(name).copied().filter(fits);
        if found.is_none() && !self.files.is_incomplete() {
            let hint = did_you_mean(
                name.as_str(),
                known.iter().filter(|(_, number)| fits(number)).map(|(name, _)| name.as_str()),
            );
            let what = if kind == TaskKind::Action { "action" } else { "action or goal" };
            self.report.error("unknown-action", node.place(), format!("there is no {what} called `{name}`")).hint(hint);
        }
        found
    }

    pub(super) fn read_task_names(&mut self, list: Option<Node<'_>>, kind: TaskKind) -> Vec<GoalId> {
        let found =
            |item| self.read_name(item, "an action or a goal").and_then(|name| self.find_task(&name, item, kind));
        list.into_iter().flat_map(Node::items).filter_map(found).collect()
    }

    /// Adds the rule that holds a task's variables, `who`, `when` and effects.
    pub(super) fn add_task_rule(
        &mut self,
        id: &str,
        body: Node<'_>,
        fields: &Fields<'_>,
        variables: Option<Box<Variables>>,
    ) -> RuleId {
        let (number, place, errors) = (RuleId::new(self.contents.rules.len()), body.place(), self.report.errors());
        let mut rule =
            Rule::for_task(Name::from(id), number, place.file, body.source().line_number(place.start as usize) as u32);
        self.report.rule = Some(number);
        let mut when = self.read_terms(fields.get(keys::WHEN), Scoring::EachConjunct);
        self.link_terms_to_variables(&mut when, variables.as_deref(), fields, errors);
        rule.who = self.read_speakers(fields.get_if_allowed(keys::WHO));
        (rule.when, rule.variables, rule.effects) = (when.into(), variables, self.read_effects(fields));
        if self.contents.rule_by_id.insert(rule.id.clone(), number).is_some() {
            self.report.error("duplicate-id", place, format!("there is already a rule called `{id}`"));
        }
        self.add_rule(rule, body);
        self.tasks.set_place(number, place);
        number
    }

    pub(super) fn read_tasks_and_roles(&mut self, outline: &Outline<'_>) {
        let (count, known) = (outline.actions.len(), self.agency_mut().map_or(0, |agency| agency.goal_by_name.len()));
        // After a clash of names, or past the limit, the numbers would not line up.
        if known != count + outline.goals.len() {
            return;
        }
        for (position, (text, _, body)) in outline.actions.named().chain(outline.goals.named()).enumerate() {
            if position < count {
                self.read_action(text, body)
            } else {
                self.read_goal(text, body)
            }
            self.variables.clear();
            self.report.rule = None;
        }
        self.read_role_tables(&outline.roles);
        self.read_things(&outline.things);
        self.tasks.check_steps(&self.contents, &mut self.report);
    }
}
