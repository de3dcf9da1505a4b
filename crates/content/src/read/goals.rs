//! Reads `goals`.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Comparison, Condition, Expr, FactRef, Mention, Owner, parse_call, parse_fact};
use quipwright_program::RuleId;
use quipwright_program::mind::agency::{Aim, Call, Goal, GoalKind, Method};

use super::Reader;
use super::fields::Fields;
use super::tasks::TaskKind;
use crate::forms::{Form, keys};
use crate::yaml::{Node, Shape};

const KINDS: [(&str, GoalKind); 5] = [
    ("story", GoalKind::Story),
    ("command", GoalKind::Command),
    ("need", GoalKind::Need),
    ("interest", GoalKind::Interest),
    ("soft", GoalKind::Soft),
];

impl Reader {
    /// A goal with every key at its default. An action has one too, so that it can be wanted and commanded.
    pub(super) fn default_goal(&mut self, text: &str, rule: RuleId) -> Goal {
        let [wanted, commanded, status] =
            ["wants", "commanded", "status"].map(|word| self.intern(&format!("{word}.{text}")));
        let number = |number| Expr::Constant(Value::Number(number));
        Goal {
            name: self.intern(text),
            rule,
            kind: GoalKind::Story,
            wanted,
            commanded,
            status,
            starts_itself: false,
            roles: Vec::new(),
            weight: number(1.0).into(),
            worth: number(10.0).into(),
            aim: Aim::default(),
            is_maintained: false,
            need: None,
            methods: Vec::new(),
            way: None,
            context: Vec::new(),
            measure: None,
            uses: Vec::new(),
            inhibits: Vec::new(),
            is_unique: false,
            settles: false,
            again: None,
        }
    }

    pub(super) fn read_goal(&mut self, text: &str, body: Node<'_>) {
        let errors = self.report.errors();
        let fields = Fields::read_or_empty(body, "a goal", Form::Goal.keys(), &mut self.report);
        let variables = self.read_parameters(fields.get(keys::ARGS));
        let rule = self.add_task_rule(&format!("goal.{text}"), body, &fields, variables);
        let mut goal = self.default_goal(text, rule);
        let implied = if fields.get(keys::LEVEL).is_some() { GoalKind::Need } else { GoalKind::Story };
        goal.kind = fields.one_of(keys::GOAL_KIND, &KINDS, &mut self.report).unwrap_or(implied);
        (goal.weight, goal.worth) = (
            self.read_amount_or(fields.get(keys::WEIGHT), "`weight`", 1.0).into(),
            self.read_amount_or(fields.get(keys::WORTH), "`worth`", 10.0).into(),
        );
        goal.is_maintained = fields.get(keys::MAINTAIN).is_some();
        if goal.is_maintained {
            fields.refuse(keys::ACHIEVE, "does not go with `maintain`", &mut self.report);
        }
        goal.aim = self.read_aim(fields.get(keys::ACHIEVE).or(fields.get(keys::MAINTAIN)));
        goal.aim.terms.extend(fields.get(keys::FIND_OUT).and_then(|node| self.read_find_out(node)).map(Compiled::from));
        let performed = self.expression_items(fields.get(keys::PERFORM));
        let one_step = |node| {
            Some(Method {
                when: None,
                steps: vec![self.read_plan_step(node)?],
                ratings: Vec::new(),
                label: self.plan_label(node),
                paths: 1.0,
            })
        };
        goal.methods = performed.filter_map(one_step).collect();
        let mut lone_steps =
            fields.get(keys::PLANS).into_iter().flat_map(Node::items).filter(|plan| plan.text().is_some());
        if let Some(second) = lone_steps.nth(1) {
            self.report
                .error("wrong-shape", second.place(), "this would be a plan of its own, and not the next step")
                .advise("for steps in a row, write `plans: [[first, second]]`; for one of several, write `perform`");
        }
        goal.methods
            .extend(fields.get(keys::PLANS).into_iter().flat_map(Node::items).filter_map(|node| self.read_plan(node)));
        goal.need = self.read_need(&fields, goal.kind, body).map(|(level, threshold)| (level, threshold.into()));
        self.read_plan_choice(&mut goal, &fields, body);
        if let Some((level, threshold)) = goal.need.as_ref()
            && goal.aim.terms.is_empty()
            && goal.methods.is_empty()
        {
            goal.aim.terms.push(
                Condition::Compare(FactRef::plain(level.clone()), Comparison::Greater, threshold.source().clone())
                    .into(),
            );
        }
        goal.aim.means = self.read_task_names(fields.get(keys::USING), TaskKind::Action);
        goal.inhibits = self.read_task_names(fields.get(keys::INHIBITS), TaskKind::ActionOrGoal);
        goal.uses = self.read_names(fields.get(keys::USES), "something that it uses").into_vec();
        (goal.is_unique, goal.settles) =
            (fields.flag(keys::UNIQUE, &mut self.report), fields.flag(keys::SETTLES, &mut self.report));
        goal.again = fields.duration(keys::AGAIN, &mut self.report);
        goal.starts_itself =
            goal.kind == GoalKind::Need || (goal.kind.is_pursued() && fields.get(keys::WHEN).is_some());
        let is_aimless = goal.aim.terms.is_empty() && (goal.methods.is_empty() || goal.kind == GoalKind::Interest);
        if is_aimless && goal.kind != GoalKind::Soft && self.report.errors() == errors {
            let keys = if goal.kind == GoalKind::Interest {
                "`maintain`, the state that it cares about"
            } else {
                "`achieve`, `maintain`, `find_out`, `perform` or `plans`"
            };
            self.report.error("missing-key", body.place(), format!("`{text}` needs {keys}"));
        }
        if let Some(agency) = self.agency_mut() {
            agency.goals.push(goal);
        }
    }

    fn read_need(&mut self, fields: &Fields<'_>, kind: GoalKind, body: Node<'_>) -> Option<(Name, Expr)> {
        if kind != GoalKind::Need {
            fields.refuse(keys::THRESHOLD, "is for a need", &mut self.report);
            if kind != GoalKind::Soft {
                fields.refuse(keys::LEVEL, "is for a need", &mut self.report);
            }
            return None;
        }
        let Some((level, threshold)) = fields.get(keys::LEVEL).zip(fields.get(keys::THRESHOLD)) else {
            self.report.error(
                "missing-key",
                body.place(),
                "a need has a `level`, which is a fact, and a `threshold` below which it is pursued",
            );
            return None;
        };
        Some((self.read_level_fact(level)?, self.read_amount(threshold, "`threshold`")?))
    }

    pub(super) fn read_level_fact(&mut self, level: Node<'_>) -> Option<Name> {
        let fact = self.parse(level, "`level`", |text, scope| parse_fact(text, Mention::Read, scope))?;
        if !fact.is_plain() || fact.name.is_world_fact() {
            self.report.error(
                "bad-value",
                level.place(),
                "a `level` is one of the character's own facts, with no arguments",
            );
        }
        Some(fact.name)
    }

    /// The label of a plan with no `id`: its steps as they are written, without spaces.
    fn plan_label(&mut self, steps: Node<'_>) -> Name {
        let steps: Vec<_> =
            steps.items().filter_map(Node::text).map(|step| step.replace(char::is_whitespace, "")).collect();
        self.intern(&steps.join(", "))
    }

    /// Reads `find_out`, as the condition that the character has some belief about that hidden fact.
    fn read_find_out(&mut self, node: Node<'_>) -> Option<Condition> {
        let fact = self.parse(node, "`find_out`", |text, scope| parse_fact(text, Mention::Read, scope))?;
        let Some(name) = self.contents.vocabulary.declaration(&fact.name).and_then(|fact| fact.believed.clone()) else {
            self.report
                .error("bad-value", node.place(), format!("everyone knows `{}` already", fact.name))
                .advise("declare it with `hidden: true`");
            return None;
        };
        let owner = match fact.owner {
            Owner::World => None,
            Owner::Speaker => Some(Expr::Fact(Box::new(FactRef::plain(self.intern("who"))))),
            Owner::Character(name) => Some(Expr::Constant(Value::Text(name))),
            Owner::NamedBy(fact) => Some(Expr::Fact(fact)),
        };
        Some(Condition::Has(FactRef { args: owner.into_iter().chain(fact.args).collect(), ..FactRef::plain(name) }))
    }

    fn read_plan(&mut self, node: Node<'_>) -> Option<Method> {
        let fields = match node.shape() {
            Shape::Map => Fields::read(node, "a plan", Form::Plan.keys(), &mut self.report),
            _ => None,
        };
        let list = fields
            .as_ref()
            .map_or(Some(node), |fields| fields.get(keys::PLAN_STEPS))
            .filter(|list| list.items().next().is_some());
        if list.is_none() {
            self.report.error("missing-key", node.place(), "a plan needs `steps`");
        }
        let id = fields.as_ref().and_then(|fields| self.read_name(fields.get(keys::ID)?, "`id`"));
        Some(Method {
            label: id.unwrap_or_else(|| self.plan_label(list.unwrap_or(node))),
            paths: 1.0,
            when: fields
                .as_ref()
                .and_then(|fields| fields.get(keys::WHEN))
                .map(|when| self.read_condition(when).into()),
            steps: list
                .filter(|list| self.check_not_split(*list))?
                .items()
                .filter_map(|step| self.read_plan_step(step))
                .collect(),
            ratings: self.read_ratings(fields.and_then(|fields| fields.get(keys::SCALES))),
        })
    }

    fn read_plan_step(&mut self, node: Node<'_>) -> Option<Call> {
        let (name, args) = self.parse(node, "a step", parse_call)?;
        let goal = self.find_task(&name, node, TaskKind::ActionOrGoal)?;
        self.tasks.add_step(goal, args.len(), node.place());
        Some(Call { goal, args: args.into_iter().map(Compiled::from).collect() })
    }
}
