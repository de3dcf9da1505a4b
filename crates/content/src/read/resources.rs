//! Reads `resources`, and the keys that make an action an activity.

use quipwright_lang::facts::{FactType, Name, Value};
use quipwright_lang::{Comparison, Condition, Expr, FactRef, limits};
use quipwright_program::mind::agency::Aim;
use quipwright_program::mind::resources::{Multiplier, Resource};

use super::Reader;
use super::fields::Fields;
use super::outline::Section;
use crate::forms::{Form, keys};
use crate::yaml::{Node, Shape};

fn constant(number: f64) -> Multiplier {
    Multiplier::always(Expr::Constant(Value::Number(number)))
}

fn words(names: &[&Name]) -> Box<[Expr]> {
    names.iter().map(|name| Expr::Constant(Value::Text((*name).clone()))).collect()
}

impl Reader {
    /// A number, `{if: tired, times: 0.5}`, or a list of those.
    pub(super) fn read_multipliers(&mut self, list: Option<Node<'_>>, what: &str) -> Vec<Multiplier> {
        let items =
            list.filter(|list| !list.is_null() && self.check_not_split(*list)).into_iter().flat_map(Node::items);
        items.filter_map(|item| self.read_multiplier(item, what)).collect()
    }

    fn read_multiplier(&mut self, item: Node<'_>, what: &str) -> Option<Multiplier> {
        if item.shape() != Shape::Map {
            return self.read_amount(item, what).map(Multiplier::always);
        }
        let errors = self.report.errors();
        let fields = Fields::read(item, &format!("an item of {what}"), Form::Multiplier.keys(), &mut self.report)?;
        if fields.get(keys::TIMES).is_none() && self.report.errors() == errors {
            self.report.error("missing-key", item.place(), "this needs `times`, what it multiplies by");
        }
        let when = fields.get(keys::IF).map_or(Condition::Always(true), |when| self.read_condition(when));
        Some(Multiplier {
            when: when.into(),
            ..Multiplier::always(self.read_amount(fields.get(keys::TIMES)?, "`times`")?)
        })
    }

    /// The product that an activity is worth. Other actions have none.
    pub(super) fn read_activity(&mut self, fields: &Fields<'_>, name: &Name, needs: &Aim) -> Vec<Multiplier> {
        let Some(first) = fields.first_of(&[keys::WORTH, keys::MOTIVATION, keys::APPEAL]) else { return Vec::new() };
        let Some(appeal) = self.contents.minds.as_ref().map(|minds| minds.terms.appeal.clone()) else {
            return Vec::new();
        };
        if !self.declared.has_quality() && !self.files.is_incomplete() {
            fields.refuse(first, "is about quality of life; add `resources`, or `use: quality`", &mut self.report);
        } else if fields.get(keys::WORTH).is_none() {
            fields.refuse(keys::MOTIVATION, "is for an activity, which has a `worth`", &mut self.report);
        }
        let variables = std::mem::take(&mut self.variables);
        for (key, factor) in self.read_pairs(fields.get(keys::APPEAL), "`appeal`") {
            let Some((emotion, factor)) = self
                .read_emotion_name(key)
                .and(self.read_name(key, "an emotion"))
                .zip(self.read_amount(factor, "an appeal"))
            else {
                continue;
            };
            let fact = FactRef { args: words(&[name, &emotion]), ..FactRef::plain(appeal.clone()) };
            self.add_default(&fact, Condition::Always(true), factor, key);
            // The defaults of traits come before it.
            self.contents.vocabulary.derivation_mut(&appeal).cases.rotate_left(1);
        }
        self.variables = variables;
        let mut product = self.read_multipliers(fields.get(keys::WORTH), "`worth`");
        if !product.is_empty() {
            product.append(&mut self.read_multipliers(fields.get(keys::MOTIVATION), "`motivation`"));
            product.extend(needs.terms.iter().map(|term| Multiplier::requiring(term.source().clone())));
        }
        product
    }

    pub(super) fn read_resources(&mut self, section: &Section<'_>) {
        for (number, (text, key, body)) in (0..).zip(section.named()) {
            if number as usize == limits::RESOURCES {
                self.report.error(
                    "limit",
                    key.place(),
                    format!("a rulebook holds at most {} resources", limits::RESOURCES),
                );
                return;
            }
            let name = self.intern(text);
            let adds = [keys::RESOURCE_WORTH, keys::MIGHT].map(|key| {
                body.get(key).map(|node| self.read_resource_terms(node, &name, key.quoted)).unwrap_or_default()
            });
            let states = self.read_states(body.get(keys::RESOURCE_CHANCE), body.get(keys::ODDS), &name);
            if let Some(agency) = self.agency_mut() {
                agency.resources.by_name.insert(name.clone(), number);
                agency.resources.all.push(Resource { name, states, parents: Vec::new(), adds });
            }
        }
    }

    /// For a flag, what is given is about its being true. For `one_of`, it is a map of states.
    fn read_by_state<'t>(&mut self, node: Node<'t>, name: &Name, what: &str) -> Vec<(Value, Node<'t>)> {
        let holds = self.contents.vocabulary.type_of(name).clone();
        match holds {
            FactType::Flag => vec![(Value::Flag(true), node)],
            FactType::OneOf(_) => {
                let pairs = self.read_pairs(Some(node), &format!("{what}, for a resource with `one_of`,")).into_iter();
                pairs.filter_map(|(state, node)| Some((self.read_fact_value(state, name, &holds)?, node))).collect()
            }
            _ => {
                self.report.error(
                    "conflict",
                    node.place(),
                    format!("{what} needs states: make `{name}` a flag, or give it `one_of`"),
                );
                Vec::new()
            }
        }
    }

    /// What owning a resource adds: in each state, or for each 1 of a number.
    fn read_resource_terms(&mut self, node: Node<'_>, name: &Name, what: &str) -> Vec<Vec<Multiplier>> {
        let fact = FactRef::plain(name.clone());
        let with = |mut product: Vec<Multiplier>, last| {
            product.push(last);
            product
        };
        if *self.contents.vocabulary.type_of(name) == FactType::Number {
            return vec![with(self.read_multipliers(Some(node), what), Multiplier::always(Expr::Fact(Box::new(fact))))];
        }
        let is_in =
            |state| Multiplier::requiring(Condition::Compare(fact.clone(), Comparison::Equal, Expr::Constant(state)));
        let states = self.read_by_state(node, name, what).into_iter();
        states.map(|(state, node)| with(self.read_multipliers(Some(node), what), is_in(state))).collect()
    }

    /// States with no `chance` share what is left.
    fn read_states(
        &mut self,
        chance: Option<Node<'_>>,
        odds: Option<Node<'_>>,
        name: &Name,
    ) -> Vec<(Value, Vec<Multiplier>)> {
        let Some(first) = chance.or(odds) else { return Vec::new() };
        let [chances, odds] = [(chance, "`chance`"), (odds, "`odds`")]
            .map(|(node, what)| node.map(|node| self.read_by_state(node, name, what)).unwrap_or_default());
        let chances: Vec<_> = chances
            .into_iter()
            .filter_map(|(state, node)| Some((state, node.expect_chance("`chance`", &mut self.report)?)))
            .collect();
        let states = match self.contents.vocabulary.type_of(name) {
            FactType::OneOf(options) => options.clone(),
            _ => vec![Value::Flag(false), Value::Flag(true)],
        };
        if states.len() > limits::STATES {
            self.report.error(
                "limit",
                first.place(),
                format!("`{name}` is uncertain, so it can have at most {} states", limits::STATES),
            );
            return Vec::new();
        }
        let (left, others) =
            (1.0 - chances.iter().map(|(_, chance)| chance).sum::<f64>(), states.len().saturating_sub(chances.len()));
        if left < -1e-3 || (others == 0 && left > 1e-3) {
            let message = format!(
                "the chances of the states of `{name}` add up to {}%, and not 100%",
                ((1.0 - left) * 1e4).round() / 1e2
            );
            self.report.error("bad-value", first.place(), message);
        }
        let product = |state: Value| {
            let chance = chances
                .iter()
                .find(|(own, _)| *own == state)
                .map_or(left.max(0.0) / others as f64, |(_, chance)| *chance);
            let mut product =
                self.read_multipliers(odds.iter().find(|(own, _)| *own == state).map(|(_, node)| *node), "`odds`");
            product.push(constant(chance));
            (state, product)
        };
        states.into_iter().map(product).collect()
    }
}
