//! Reads what `facts` and `resources` declare.

use quipwright_lang::facts::{Declaration, FactType, Name, Nanos, SetBy, Value, parse_number};

use super::Reader;
use crate::yaml::{Fields, Node};

pub(super) const FACT_KEYS: &[&str] = &[
    "type",
    "one_of",
    "default",
    "roll",
    "set_by",
    "range",
    "half_life",
    "args",
    "mutual",
    "formula",
    "any",
    "drains",
    "hidden",
    "was",
    "replace",
    "allow",
    "worth",
    "might",
    "chance",
    "odds",
];
/// The last of those are for resources alone.
pub(super) const PLAIN_KEYS: usize = FACT_KEYS.len() - 4;

fn parse_range(text: &str) -> Option<(f64, f64)> {
    let (low, high) = text.split_once("..")?;
    parse_number(low.trim()).zip(parse_number(high.trim())).filter(|(low, high)| low <= high)
}

impl Reader {
    fn fact_type(&mut self, node: Node<'_>) -> FactType {
        let types = [
            ("number", &FactType::Number),
            ("flag", &FactType::Flag),
            ("text", &FactType::Text),
            ("character", &FactType::Text),
        ];
        node.expect_one_of("`type`", &types, &mut self.report).cloned().unwrap_or_default()
    }

    pub(super) fn declaration(&mut self, name: &str, body: Node<'_>) -> Declaration {
        let mut declaration = Declaration::default();
        if body.text().is_some() && !body.is_null() {
            declaration.holds = self.fact_type(body);
        } else if let Some(fields) = Fields::read(body, "a fact", &FACT_KEYS[..PLAIN_KEYS], &mut self.report) {
            declaration = self.declaration_from(&Name::from(name), &fields);
        }
        if declaration.holds == FactType::Flag {
            declaration.default.get_or_insert(Value::Flag(false));
        }
        declaration
    }

    /// A resource is a flag unless it says otherwise. One that is uncertain has no default, since unset is unknown.
    pub(super) fn resource_declaration(&mut self, name: &str, body: Node<'_>) -> Declaration {
        let fields =
            Fields::read(body, "a resource", FACT_KEYS, &mut self.report).unwrap_or_else(|| Fields::none(FACT_KEYS));
        let mut declaration = self.declaration_from(&Name::from(name), &fields);
        if declaration.holds == FactType::Any {
            let is_number = matches!(declaration.default, Some(Value::Number(_)));
            declaration.holds = if is_number { FactType::Number } else { FactType::Flag };
            declaration.default = fields
                .get("default")
                .filter(|_| declaration.default.is_some())
                .and_then(|node| self.value(node, &Name::from(name), &declaration.holds));
        }
        ["args", "mutual", "roll"].iter().for_each(|key| fields.refuse(key, "is not for a resource", &mut self.report));
        if fields.first_of(&["chance", "odds"]).is_some() {
            ["default", "formula"].iter().for_each(|key| {
                fields.refuse(
                    key,
                    "would make it known, and `chance` and `odds` are for while it is not",
                    &mut self.report,
                )
            });
        } else if declaration.holds == FactType::Flag {
            declaration.default.get_or_insert(Value::Flag(false));
        }
        Declaration { arguments: Some(0..=0), ..declaration }
    }

    fn declaration_from(&mut self, name: &Name, fields: &Fields<'_>) -> Declaration {
        let mut holds = fields.get("type").map(|node| self.fact_type(node)).unwrap_or_default();
        if let Some(list) = fields.get("one_of") {
            let named =
                |option: Node<'_>, reader: &mut Self| option.expect_name("an option", &mut reader.report).map(drop);
            let options =
                list.items().filter_map(|option| named(option, self).and_then(|()| self.label(option, name, &holds)));
            holds = FactType::OneOf(options.collect());
            if list.items().next().is_none() {
                self.report.error("bad-value", list.place(), "`one_of` needs at least one option");
            }
        }
        let setters = [("game", SetBy::Game), ("rules", SetBy::Rules)];
        let set_by = fields.get("set_by").and_then(|node| node.expect_one_of("`set_by`", &setters, &mut self.report));
        let roll = fields.get("roll").and_then(|node| self.roll(node));
        if roll.is_some() {
            fields.refuse("default", "does not go with `roll`", &mut self.report);
            if !matches!(holds, FactType::Any | FactType::Number) {
                fields.refuse("roll", "gives a number, which this fact does not hold", &mut self.report);
            }
        }
        let range = fields.get("range").and_then(|node| self.range(node));
        let half_life = self.half_life(fields);
        for key in ["range", "half_life", "drains"].into_iter().filter(|key| fields.get(key).is_some()) {
            match holds {
                FactType::Any | FactType::Number => holds = FactType::Number,
                _ => fields.refuse(key, "is for a number, which this fact does not hold", &mut self.report),
            }
        }
        let default = fields.get("default").and_then(|node| self.value(node, name, &holds));
        let is_mutual = self.flag(fields, "mutual", "`mutual`");
        let is_hidden = self.flag(fields, "hidden", "`hidden`");
        let drain = fields.get("drains").map(|_| Name::from(format!("{name}.drain").as_str()));
        for (key, other) in [("drains", "half_life"), ("hidden", "formula"), ("hidden", "roll"), ("drains", "args")] {
            if fields.get(other).is_some() {
                fields.refuse(key, &format!("does not go with `{other}`"), &mut self.report);
            }
        }
        let arguments = fields.get("args").map(super::variables::count_variables).or(is_mutual.then_some(1));
        if is_mutual && (arguments != Some(1) || name.is_world_fact()) {
            fields.refuse(
                "mutual",
                "is for a character's fact about one other, as in `dating($from)`",
                &mut self.report,
            );
        }
        if roll.is_some() {
            fields.refuse("formula", "does not go with `roll`", &mut self.report);
        }
        let full = range.filter(|_| drain.is_some()).map(|(_, top)| Value::Number(top));
        let default = default.or(half_life.map(|_| Value::Number(0.0))).or(full);
        let arguments = arguments.map(|count| count..=count);
        let declaration = Declaration {
            holds,
            default,
            roll,
            range,
            half_life,
            drain,
            is_hidden,
            arguments,
            is_mutual,
            set_by: set_by.unwrap_or_default(),
            ..Declaration::default()
        };
        self.check_range(
            &declaration,
            name,
            declaration.default.as_ref(),
            fields.get("default").or(fields.get("range")),
        );
        declaration
    }

    pub(super) fn check_range(
        &mut self,
        declaration: &Declaration,
        fact: &Name,
        value: Option<&Value>,
        node: Option<Node<'_>>,
    ) {
        if let Some((Err(message), node)) = value.map(|value| declaration.check_range(fact, value)).zip(node) {
            self.report.error("bad-value", node.place(), message);
        }
    }

    pub(super) fn half_life(&mut self, fields: &Fields<'_>) -> Option<Nanos> {
        let half_life = self.duration(fields, "half_life", "`half_life`")?;
        if let Some(node) = fields.get("half_life").filter(|_| half_life == 0) {
            self.report.error("bad-value", node.place(), "`half_life` has to be above zero");
        }
        Some(half_life.max(1))
    }

    pub(super) fn range(&mut self, node: Node<'_>) -> Option<(f64, f64)> {
        let text = node.expect_text("`range`", &mut self.report)?;
        let range = parse_range(text);
        if range.is_none() {
            self.report.error(
                "bad-value",
                node.place(),
                format!("`range` should be two numbers such as `-10..10`, the lower first, not `{text}`"),
            );
        }
        range
    }

    fn roll(&mut self, node: Node<'_>) -> Option<(i64, i64)> {
        const LARGEST: f64 = 1e15;
        let text = node.expect_text("`roll`", &mut self.report)?;
        let whole = |end: f64| (end.fract() == 0.0 && end.abs() <= LARGEST).then_some(end as i64);
        let range = parse_range(text).and_then(|(low, high)| whole(low).zip(whole(high)));
        if range.is_none() {
            self.report.error(
                "bad-value",
                node.place(),
                format!("`roll` should be a range of whole numbers such as `0..100`, not `{text}`"),
            );
        }
        range
    }
}
