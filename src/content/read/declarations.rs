//! Reads `events`, `facts` and `characters`.

use super::Reader;
use super::outline::Outline;
use crate::content::map::{Role, Space};
use crate::content::yaml::{Fields, Node, Shape};
use crate::dialogue::Character;
use crate::facts::{Declaration, FactType, Name, NameMap, Nanos, SetBy, Value, parse_number};
use crate::lang::{FactRef, Mention, Owner, is_word, parse_fact, reserved_because};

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
    "replace",
    "allow",
    "worth",
    "might",
    "chance",
    "odds",
];
/// The last of those are for resources alone.
pub(super) const PLAIN_KEYS: usize = FACT_KEYS.len() - 4;
pub(super) const CHARACTER_KEYS: &[&str] = &["name", "kind", "facts", "traits", "roles", "replace", "allow"];

fn parse_range(text: &str) -> Option<(f64, f64)> {
    let (low, high) = text.split_once("..")?;
    parse_number(low.trim()).zip(parse_number(high.trim())).filter(|(low, high)| low <= high)
}

impl Reader {
    pub(super) fn declarations(&mut self, outline: &Outline<'_>) {
        let mut characters = Vec::new();
        for (text, key, body) in outline.characters.named() {
            if let Some(name) = self.claim(text, key, "a character") {
                self.contents.vocabulary.declare_character(name.clone());
                characters.push((name, body));
            }
        }
        for (section, is_resource) in [(&outline.facts, false), (&outline.resources, true)] {
            for (text, key, body) in section.named() {
                let name = self.claim(text, key, if is_resource { "a resource" } else { "a fact" });
                let mut declaration =
                    if is_resource { self.resource_declaration(text, body) } else { self.declaration(text, body) };
                declaration.names_character =
                    body.peek("type").unwrap_or(body).text().is_some_and(|text| text.eq_ignore_ascii_case("character"));
                if declaration.set_by == SetBy::Anyone && !outline.pack_files.contains(&key.place().file) {
                    declaration.set_by = SetBy::Rules;
                }
                if let Some(name) = name {
                    self.contents.vocabulary.declare_fact(name, declaration);
                }
            }
        }
        if outline.has_minds {
            self.declare_minds(outline);
        }
        for (text, key, _) in outline.conditions.named() {
            if let Some(name) = self.claim(text, key, "a named condition") {
                self.contents.vocabulary.declare_condition(name);
            }
        }
        for (name, body) in characters {
            let character = self.character(&name, body);
            self.contents.characters.push(character);
        }
        for event in &outline.events {
            if let Some(event) = self.name_as(Role::Declared(Space::Events, "an event"), *event, "an event") {
                self.listed.insert(event.clone(), ());
                self.raised.insert(event, ());
            }
        }
        outline.scripts.iter().for_each(|script| self.share_script(*script));
    }

    pub(super) fn name(&mut self, node: Node<'_>, what: &str) -> Option<Name> {
        node.expect_name(what, &mut self.report).map(|text| self.intern(text))
    }

    /// Facts, named conditions and characters all stand bare in conditions, so they share one set of names.
    pub(super) fn claim(&mut self, text: &str, key: Node<'_>, what: &'static str) -> Option<Name> {
        let name = Name::from(text);
        if let Some(reason) = reserved_because(&name) {
            self.report.error("reserved-name", key.place(), format!("{what} cannot be called `{text}`: {reason}"));
        } else if what != "a character" && !is_word(text) {
            self.report
                .error("bad-value", key.place(), format!("no condition could name `{text}`"))
                .advise("use letters, digits, `_` and `.`; a fact that takes arguments is declared without them");
        } else if let Some((other, first)) = self.declared.insert(name.clone(), (what, key.place())) {
            // A pack cannot be edited, so the fault is shown in the writer's own file.
            let [later, earlier] =
                if self.is_in_pack(key.place()) { [first, key.place()] } else { [key.place(), first] };
            self.report
                .error("name-clash", later, format!("`{text}` is both {other} and {what}"))
                .first_at(earlier)
                .advise("rename one of them");
        } else {
            let name = self.intern(text);
            self.mark_node(Role::Declared(Space::Words, what), key);
            return Some(name);
        }
        None
    }

    fn fact_type(&mut self, node: Node<'_>) -> FactType {
        let types = [
            ("number", &FactType::Number),
            ("flag", &FactType::Flag),
            ("text", &FactType::Text),
            ("character", &FactType::Text),
        ];
        node.expect_one_of("`type`", &types, &mut self.report).cloned().unwrap_or_default()
    }

    fn declaration(&mut self, name: &str, body: Node<'_>) -> Declaration {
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
    fn resource_declaration(&mut self, name: &str, body: Node<'_>) -> Declaration {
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
                list.items().filter_map(|option| named(option, self).and_then(|()| self.value(option, name, &holds)));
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
        let default = fields.get("default").and_then(|node| self.value(node, name, &holds));
        let range = fields.get("range").and_then(|node| self.range(node));
        let half_life = self.half_life(fields);
        for key in ["range", "half_life", "drains"].into_iter().filter(|key| fields.get(key).is_some()) {
            match holds {
                FactType::Any | FactType::Number => holds = FactType::Number,
                _ => fields.refuse(key, "is for a number, which this fact does not hold", &mut self.report),
            }
        }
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

    /// A value as written for a fact of this type.
    pub(super) fn value(&mut self, node: Node<'_>, fact: &Name, holds: &FactType) -> Option<Value> {
        let text = node.expect_text("a fact's value", &mut self.report)?;
        let value = match node.shape() {
            Shape::Plain => holds.read_unquoted(text, |text| self.intern(text)),
            _ => Value::Text(self.intern(text)),
        };
        if value.as_name().is_some() {
            self.mark_node(Role::Text, node);
        }
        let admitted = holds.admit(value.by_ref()).map(|value| value.to_value());
        if admitted.is_none() {
            let misfit = holds.misfit(fact, value.by_ref());
            self.report.error("wrong-type", node.place(), misfit.message).hint(misfit.hint);
        }
        admitted
    }

    pub(super) fn shown_name(&mut self, owner: &Name, fields: &Fields<'_>) -> Option<Box<str>> {
        let node = fields.verbatim("name")?;
        let name = node.expect_text("`name`", &mut self.report)?;
        self.map.iter_mut().for_each(|map| map.names.push((owner.clone(), name.into(), node.place())));
        Some(name.into())
    }

    fn character(&mut self, owner: &Name, body: Node<'_>) -> Character {
        let mut character = Character { shown_as: None, kind: None, facts: Vec::new() };
        let Some(fields) = Fields::read(body, "a character", CHARACTER_KEYS, &mut self.report) else {
            return character;
        };
        character.shown_as = self.shown_name(owner, &fields);
        character.kind =
            fields.get("kind").and_then(|kind| self.name_as(Role::Declared(Space::Words, "a kind"), kind, "`kind`"));
        character
            .facts
            .extend(self.starting_facts(fields.get("facts")).into_iter().map(|(fact, value, _)| (fact, value)));
        character.facts.extend(
            ["traits", "roles"]
                .map(|key| self.starting_traits(fields.get(key)))
                .into_iter()
                .flatten()
                .map(|fact| (fact, Value::Flag(true))),
        );
        character
    }

    /// Each with its value and its key.
    pub(super) fn starting_facts<'t>(&mut self, map: Option<Node<'t>>) -> Vec<(FactRef, Value, Node<'t>)> {
        // Their arguments cannot be facts, so a word such as `horse` in `preference(horse)` is surely meant as text.
        let (words, facts) = (self.bare_words.len(), self.facts_map(map, Mention::Written));
        self.bare_words.truncate(words);
        facts
            .into_iter()
            .filter_map(|(fact, key, node)| self.starting_value(&fact, key, node).map(|value| (fact, value, key)))
            .collect()
    }

    fn starting_value(&mut self, fact: &FactRef, key: Node<'_>, node: Node<'_>) -> Option<Value> {
        if !matches!(fact.owner, Owner::Speaker) || fact.args.iter().any(|arg| arg.constant().is_none()) {
            self.report
                .error("bad-value", key.place(), format!("`{fact}` is not a fact that this character can start with"))
                .advise("give it a `default` under `facts` instead");
        }
        let declaration = self.contents.vocabulary.declaration(&fact.name).cloned().unwrap_or_default();
        let value = if node.is_null() { None } else { self.value(node, &fact.name, &declaration.holds) };
        self.check_range(&declaration, &fact.name, value.as_ref(), Some(node));
        value
    }

    /// The facts that are the keys of a map, each with its key and its value.
    pub(super) fn facts_map<'t>(&mut self, map: Option<Node<'t>>, how: Mention) -> Vec<(FactRef, Node<'t>, Node<'t>)> {
        let mut seen = NameMap::default();
        let mut facts = Vec::new();
        for (key, value) in
            map.filter(|map| map.expect_map("`facts`", &mut self.report).is_some()).into_iter().flat_map(Node::pairs)
        {
            let Some(fact) = self.parse(key, "the name of a fact", |text, scope| parse_fact(text, how, scope)) else {
                continue;
            };
            match seen.insert(Name::from(fact.to_string().as_str()), key.place()) {
                Some(first) => {
                    _ = self
                        .report
                        .error("duplicate-key", key.place(), format!("`{fact}` is given twice"))
                        .first_at(first)
                }
                None => facts.push((fact, key, value)),
            }
        }
        facts
    }
}
