//! Declares the facts that beliefs, memories, actions, goals and roles are kept in.

use quipwright_lang::facts::{Declaration, FactType, Name, NameMap, Purpose, Recall, Stock, Value, did_you_mean};
use quipwright_lang::{is_word, limits};
use quipwright_program::mind::agency::Agency;
use quipwright_program::{Rule, Variables};

use super::Reader;
use super::fields::Fields;
use super::outline::Outline;
use super::variables::count_variables;
use crate::forms::keys;
use crate::map::{Role, Space};
use crate::yaml::Node;

const STATUSES: [&str; 4] = ["pursuing", "suspended", "done", "failed"];
const QUESTIONS: [(&str, Recall); 6] = [
    ("remembers", Recall::Count),
    ("memory.feeling", Recall::Feeling),
    ("memory.emotion", Recall::Emotion),
    ("memory.age", Recall::Age),
    ("memory.doer", Recall::Doer),
    ("memory.detail", Recall::Detail),
];

const HISTORY: [(&str, Recall); 3] =
    [("history.count", Recall::Count), ("history.turns", Recall::Turns), ("history.age", Recall::Age)];

impl Reader {
    pub(super) fn agency_mut(&mut self) -> Option<&mut Agency> {
        Some(&mut self.contents.minds.as_mut()?.agency)
    }

    fn declare_beliefs(&mut self) {
        let hidden: Vec<_> =
            self.contents.vocabulary.facts.iter().filter(|(_, fact)| fact.is_hidden).cloned().collect();
        for (mut name, fact) in hidden {
            let mut arguments = fact.arguments.map_or(0, |count| *count.start()) + usize::from(!name.is_world_fact());
            for _ in 0..limits::BELIEF_DEPTH {
                let belief = self.intern(&format!("believed.{name}"));
                let vocabulary = &mut self.contents.vocabulary;
                vocabulary.declaration_mut(&name).believed = Some(belief.clone());
                let declaration = vocabulary.declaration_mut(&belief);
                (declaration.holds, declaration.arguments) =
                    (fact.holds.clone(), Some(arguments..=limits::FACT_ARGUMENTS));
                (name, arguments) = (belief, arguments + 1);
            }
        }
        for (text, question) in QUESTIONS {
            let name = self.intern(text);
            let declaration = self.contents.vocabulary.declaration_mut(&name);
            (declaration.purpose, declaration.arguments) =
                (Purpose::Memory(question), Some(1..=limits::FACT_ARGUMENTS));
        }
    }

    /// The facts that the engine works out, where a pack declares them.
    fn declare_questions(&mut self) {
        let history = HISTORY.map(|(text, question)| (text, Purpose::History(question), 1..=4));
        let stocks = [("quality", Stock::Quality), ("might", Stock::Might)]
            .map(|(text, stock)| (text, Purpose::Stock(stock), 0..=0));
        let has_stocks = self.declared.has_quality();
        for (text, purpose, arguments) in history.into_iter().chain(stocks.into_iter().filter(|_| has_stocks)) {
            let name = self.intern(text);
            if self.declared.contains(&name) {
                let declaration = self.contents.vocabulary.declaration_mut(&name);
                (declaration.purpose, declaration.arguments) = (purpose, Some(arguments));
            }
        }
    }

    pub(super) fn declare_agency(&mut self, outline: &Outline<'_>) {
        self.declare_beliefs();
        self.declare_questions();
        self.declare_things(&outline.things);
        let mut places = NameMap::default();
        let statuses: Vec<_> = STATUSES.iter().map(|status| Value::Text(self.intern(status))).collect();
        for (text, key, body) in outline.actions.named().chain(outline.goals.named()) {
            let (name, number) = (self.intern(text), places.len() as u32);
            let what = if (number as usize) < outline.actions.len() { "an action" } else { "a goal" };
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
                    _ => Declaration {
                        holds: FactType::Flag,
                        default: Some(Value::Flag(false)),
                        purpose: Purpose::Want(number),
                        ..declaration
                    },
                };
            }
            self.agency_mut()
                .into_iter()
                .for_each(|agency| _ = agency.goal_by_name.entry(name.clone()).or_insert(number));
            let args = body
                .verbatim(keys::ARGS)
                .into_iter()
                .flat_map(Node::items)
                .flat_map(|item| item.pairs().map(|(key, _)| key).chain([item]));
            self.tasks.add_arguments(args.filter_map(Node::text));
            let plans = body.verbatim(keys::PLANS).into_iter().flat_map(Node::items);
            plans.chain([body]).for_each(|rated| self.declare_scales(rated));
        }
        for word in ["progress", "progress.begun", "progress.made", "progress.done", "progress.failed"]
            .iter()
            .filter(|_| !places.is_empty())
        {
            let event = self.intern(word);
            self.events.add(event);
        }
        self.declare_roles(&outline.roles);
    }

    /// An action or a goal by its name. With `is_action`, only an action will do.
    pub(super) fn task(&mut self, name: &Name, node: Node<'_>, is_action: bool, actions: usize) -> Option<u32> {
        if let Some(start) = node.text().and_then(|text| text.find(name.as_str())) {
            self.mark(Role::Named(Space::Events), name, node.place_of(start..start + name.as_str().len()));
        }
        let known = &self.contents.minds.as_ref()?.agency.goal_by_name;
        let fits = |number: &u32| !is_action || (*number as usize) < actions;
        let found = known.get(name).copied().filter(fits);
        if found.is_none() && !self.files.is_incomplete() {
            let hint = did_you_mean(
                name.as_str(),
                known.iter().filter(|(_, number)| fits(number)).map(|(name, _)| name.as_str()),
            );
            let what = if is_action { "action" } else { "action or goal" };
            self.report.error("unknown-action", node.place(), format!("there is no {what} called `{name}`")).hint(hint);
        }
        found
    }

    pub(super) fn tasks(&mut self, list: Option<Node<'_>>, is_action: bool, actions: usize) -> Vec<u32> {
        let found =
            |item| self.name(item, "an action or a goal").and_then(|name| self.task(&name, item, is_action, actions));
        list.into_iter().flat_map(Node::items).filter_map(found).collect()
    }

    /// Adds the rule that holds a task's variables, `who`, `when` and effects.
    pub(super) fn task_rule(
        &mut self,
        id: &str,
        body: Node<'_>,
        fields: &Fields<'_>,
        variables: Option<Box<Variables>>,
    ) -> u32 {
        let (number, place, errors) = (self.contents.rules.len() as u32, body.place(), self.report.errors());
        let mut rule =
            Rule::for_task(Name::from(id), number, place.file, body.source().line_number(place.start as usize) as u32);
        self.report.rule = Some(number);
        let mut when = self.terms(fields.get(keys::WHEN), true);
        self.place_terms(&mut when, variables.as_deref(), fields, errors);
        rule.who = self.speakers(fields.get_if_allowed(keys::WHO));
        (rule.when, rule.variables, rule.effects) = (when.into(), variables, self.effects(fields));
        if self.contents.rule_by_id.insert(rule.id.clone(), number).is_some() {
            self.report.error("duplicate-id", place, format!("there is already a rule called `{id}`"));
        }
        self.add_rule(rule, body);
        self.tasks.set_place(number, place);
        number
    }

    pub(super) fn agency(&mut self, outline: &Outline<'_>) {
        let (count, known) = (outline.actions.len(), self.agency_mut().map_or(0, |agency| agency.goal_by_name.len()));
        // After a clash of names, or past the limit, the numbers would not line up.
        if known != count + outline.goals.len() {
            return;
        }
        for (position, (text, _, body)) in outline.actions.named().chain(outline.goals.named()).enumerate() {
            if position < count {
                self.action_body(text, body, count)
            } else {
                self.goal_body(text, body, count)
            }
            self.variables.clear();
            self.report.rule = None;
        }
        self.role_bodies(&outline.roles, count);
        self.thing_bodies(&outline.things);
        self.tasks.check_steps(&self.contents, &mut self.report);
    }
}
