//! Makes rules of nodes, and facts of variables and functions.

use quipwright_lang::facts::{NameMap, did_you_mean, stable_hash};
use quipwright_lang::quote;

use super::code::Coder;
use super::helpers::Helper;
use super::names::Names;
use super::project::{Project, Saliency};
use super::syntax::{Expr, ExprKind, File, Guard, Node, Operator, Word};
use super::template::LineValues;
use super::types::{Symbol, Type, Types};
use super::{slips, steps};
use crate::forms::{Key, keys};
use crate::report::Report;
use crate::source::{Place, Source};
use crate::yaml::Built;

/// The headers that are keys of the node's rule as they stand.
pub(super) const RULE_HEADERS: [Key; 11] = [
    keys::PRIORITY,
    keys::URGENCY,
    keys::COOLDOWN,
    keys::CHANCE,
    keys::BONUS,
    keys::COMMIT,
    keys::REPLACE,
    keys::PER,
    keys::RESUME,
    keys::NOTE,
    keys::MAX_LENGTH,
];

/// Those that take several names.
pub(super) const LIST_HEADERS: [Key; 3] = [keys::WHO, keys::TAGS, keys::ALLOW];

/// What one earlier showing takes off the score of a group's member. It outweighs any conditions.
const PENALTY_FOR_A_VIEW: usize = 100;

/// The lowering of all files, and what it has made of the current one so far.
pub(super) struct Lowering<'a> {
    pub(super) source: &'a Source,
    pub(super) names: &'a Names<'a>,
    pub(super) project: &'a Project,
    pub(super) coder: Coder<'a>,
    pub(super) report: &'a mut Report,
    pub(super) rules: Vec<Built>,
    /// The lines that others shadow, each with its id.
    pub(super) shared_lines: Vec<(Word, Built)>,
    pub(super) values: NameMap<LineValues>,
    /// How often each made-up name has been asked for.
    copies: NameMap<usize>,
}

/// Gives a document for each file.
pub(super) fn lower(
    files: &[File<'_>],
    names: &Names<'_>,
    types: &Types<'_>,
    project: &Project,
    report: &mut Report,
) -> (Vec<Built>, NameMap<LineValues>) {
    let Some(last) = files.iter().rfind(|file| !file.nodes.is_empty()) else { return Default::default() };
    let (rules, shared_lines, values, copies) = Default::default();
    let coder = Coder::new(types);
    let mut lowering =
        Lowering { source: last.source, names, project, coder, report, rules, shared_lines, values, copies };
    let mut documents = Vec::new();
    for file in files {
        let (document, mut facts) = lowering.file(file, types);
        let mut script = None;
        // By the last file, it is known which helpers are needed.
        if let Some(node) = file.nodes.first().filter(|_| file.source.number == last.source.number) {
            (facts, script) = std::mem::take(&mut lowering.coder.helpers).declare(facts, node.title.place);
        }
        documents.push(document.with(keys::FILE_FACTS, facts).with(keys::FILE_SCRIPT, script));
    }
    (documents, lowering.values)
}

/// How many conditions it has, as Yarn counts.
fn complexity(guard: &Guard) -> usize {
    fn operators(test: &Expr) -> usize {
        let is_logical =
            matches!(test.kind, ExprKind::Not(_) | ExprKind::Binary(Operator::And | Operator::Or | Operator::Xor, _));
        usize::from(is_logical) + test.parts().iter().map(operators).sum::<usize>()
    }
    usize::from(guard.is_once) + guard.test.as_ref().map_or(0, |test| 1 + operators(test))
}

/// The names in a header such as `on: greet, wave`.
fn listed<'n>(node: &'n Node, key: &'n str) -> impl Iterator<Item = Built> {
    node.header(key).flat_map(|value| {
        value.text.split([',', ' ', '\t']).filter(|name| !name.is_empty()).map(|name| Built::quoted(name, value.place))
    })
}

impl<'a> Lowering<'a> {
    /// The file's document, and apart from that, its facts.
    fn file(&mut self, file: &'a File<'a>, types: &Types<'_>) -> (Built, Built) {
        self.source = file.source;
        let whole = file.source.place(0..file.source.text.len());
        for node in &file.nodes {
            let position = self.rules.len();
            let rule = self.node(node);
            self.rules.insert(position, rule);
        }
        let mut facts = Built::map(whole);
        for symbol in types.symbols.iter().filter(|symbol| symbol.place.file == whole.file) {
            if let Some(declaration) = self.declaration(symbol, types) {
                facts = facts.with_pair(Built::plain(format!("world.{}", symbol.name), symbol.place), declaration);
            }
        }
        let shared = self.shared_lines.drain(..);
        let lines =
            shared.fold(Built::map(whole), |all, (id, line)| all.with_pair(Built::quoted(id.text, id.place), line));
        let titles =
            self.names.titles.iter().filter(|title| self.project.lists_events && title.place.file == whole.file);
        let events = titles.map(|title| Built::quoted(&title.text, title.place));
        (
            Built::map(whole)
                .with_list(keys::EVENTS, events)
                .with(keys::FILE_LINES, lines)
                .with_list(keys::RULES, self.rules.drain(..)),
            facts,
        )
    }

    /// The name, or if that has been asked for before, one like it.
    pub(super) fn unique(&mut self, name: String) -> String {
        match self.count_copy(&name) {
            1 => name,
            copy => format!("{name}_{copy}"),
        }
    }

    /// How often the name has been asked for, this time included.
    fn count_copy(&mut self, name: &str) -> usize {
        *self.copies.entry(name.into()).and_modify(|copy| *copy += 1).or_insert(1)
    }

    /// A member of a group is known by its subtitle, or else by its conditions, so that a save outlasts edits to its lines.
    fn id_of(&mut self, node: &Node) -> String {
        let title = &node.title.text;
        if node.guards.is_empty() {
            return title.clone();
        }
        if let Some(subtitle) = node.header("subtitle").next() {
            return format!("{title}.{}", subtitle.text);
        }
        let conditions: String =
            node.guards.iter().flat_map(|guard| self.source.text[guard.place.range()].split_whitespace()).collect();
        let id = format!("{title}.{:06x}", stable_hash(&conditions) & 0xff_ffff);
        match self.count_copy(&id) {
            1 => id,
            copy => format!("{id}~{copy}"),
        }
    }

    fn node(&mut self, node: &'a Node) -> Built {
        let (title, id, mut rule) = (&node.title, self.id_of(node), Built::map(node.place));
        let on = [Built::quoted(&title.text, title.place)].into_iter().chain(listed(node, "on"));
        rule = rule.with(keys::ID, Built::quoted(&id, title.place)).with(keys::ON, Built::list(on, title.place));
        for key in LIST_HEADERS {
            rule = rule.with_list(key, listed(node, key.name));
        }
        for key in RULE_HEADERS {
            let default = [(keys::PER, "world"), (keys::RESUME, "true")].into_iter().find(|(own, _)| *own == key);
            let written = node
                .header(key.name)
                .last()
                .filter(|value| self.is_for_the_rule(key, value))
                .map(|value| Built::plain(&value.text, value.place));
            rule = rule.with(key, written.or(default.map(|(_, value)| Built::plain(value, title.place))));
        }
        for test in node.guards.iter().filter_map(|guard| guard.test.as_ref()) {
            self.coder.roll_for(test);
        }
        // A node that answers other events competes as any rule does.
        let members = self.names.titled(&title.text);
        let is_rival = members.len() > 1 && node.header("on").chain(node.header("bonus")).next().is_none();
        let position = members.iter().position(|member| member.place == node.place).filter(|_| is_rival);
        rule = self.guarded(rule, &id, &node.guards, position, title.place);
        if !node.header("tracking").any(|value| value.text == "never") {
            let names = if id == title.text { vec![&id] } else { vec![&title.text, &id] };
            let visits: Vec<_> =
                names.into_iter().map(|name| self.coder.helpers.fact(Helper::Visits, Some(&quote(name)))).collect();
            rule = rule.with_list(
                keys::ON_LEAVING,
                visits.into_iter().map(|fact| Built::plain(format!("{fact} += 1"), title.place)),
            );
        }
        rule.with_list(keys::STEPS, steps::of_node(self, &id, &node.body))
    }

    /// A game may have had a header of this name for its own ends, such as `priority: high`.
    fn is_for_the_rule(&mut self, key: Key, value: &Word) -> bool {
        let is_unfit = [keys::PRIORITY, keys::URGENCY, keys::BONUS, keys::MAX_LENGTH].contains(&key)
            && value.text.parse::<f64>().is_err();
        if is_unfit {
            self.report.warning(
                slips::CODE,
                value.place,
                format!("this is no number, so the header `{key}` is passed over"),
            );
        }
        !is_unfit
    }

    /// Gives a rule its conditions. With its `position` in a group, it also gets the score that has Yarn's saliency choose it.
    pub(super) fn guarded(
        &mut self,
        rule: Built,
        id: &str,
        guards: &[Guard],
        position: Option<usize>,
        place: Place,
    ) -> Built {
        let terms: Vec<_> =
            guards.iter().filter_map(|guard| guard.test.as_ref()).flat_map(|test| self.coder.terms(test)).collect();
        let (count, once) =
            (terms.len(), guards.iter().find(|guard| guard.is_once).map(|guard| Built::plain("true", guard.place)));
        let rule = rule
            .with(keys::WHEN, Built::list(terms, guards.first().map_or(place, |guard| guard.place)))
            .with(keys::ONCE, once);
        let (Some(position), saliency) = (position, self.project.saliency) else { return rule };
        let conditions =
            if let Saliency::First | Saliency::Random = saliency { 0 } else { guards.iter().map(complexity).sum() };
        let lateness =
            if let Saliency::RandomBestLeastSeen | Saliency::Random = saliency { 0.0 } else { position as f64 / 1e6 };
        let rule =
            rule.with(keys::BONUS, Built::plain(format!("{:.6}", conditions as f64 - count as f64 - lateness), place));
        if !matches!(saliency, Saliency::RandomBestLeastSeen | Saliency::BestLeastSeen) {
            return rule;
        }
        let views = self.coder.helpers.fact(Helper::Views, Some(&quote(id)));
        rule.with(keys::PENALTY, Built::plain(format!("{PENALTY_FOR_A_VIEW} * ${views}"), place))
            .with(keys::REMEMBER, Built::plain(format!("{views} += 1"), place))
    }

    /// `None` if the YAML files have declared its fact.
    fn declaration(&mut self, symbol: &Symbol<'_>, types: &Types<'_>) -> Option<Built> {
        let (name, place, holds) = (symbol.name, symbol.place, types.of_symbol(symbol));
        if let Some(declared) = self.project.fact(name) {
            if symbol.value.is_some() && !declared.has_value {
                let message = format!("`world.{name}` is declared under `facts` too, and that takes the place of this");
                self.report.error("conflict", place, message).advise("give it a `default` or a `formula` there");
            }
            return None;
        }
        let (declaration, first) = typed(Built::map(place), holds, types, place);
        if let Some(parameters) = &symbol.parameters {
            let args = (1..=parameters.len()).map(|position| Built::plain(format!("value_{position}"), place));
            return Some(declaration.with_plain(keys::SET_BY, "function").with_list(keys::ARGS, args));
        }
        let default = match symbol.value {
            Some(value) if !value.is_constant() => {
                return Some(declaration.with(keys::FORMULA, self.coder.formula(value)));
            }
            Some(value) => self.constant(value),
            None => first,
        };
        if symbol.value.is_none() && !symbol.is_set {
            let others =
                types.symbols.iter().filter(|other| other.is_set || other.value.is_some()).map(|other| other.name);
            let hint = did_you_mean(name, others).unwrap_or_else(|| "if the game sets it, `<<declare>>` it".to_owned());
            self.report.warning(slips::CODE, place, format!("`${name}` is never declared or set")).hint(hint);
        }
        Some(declaration.with_plain(keys::SET_BY, "game").with(keys::DEFAULT, default))
    }

    fn constant(&self, value: &Expr) -> Option<Built> {
        Some(match &value.kind {
            ExprKind::Number(number) => Built::plain(number.to_string(), value.place),
            ExprKind::Flag(flag) => Built::plain(flag.to_string(), value.place),
            ExprKind::Text(text) => Built::quoted(text, value.place),
            _ => self.coder.stored_case(value).map(|(own, is_number)| stored(own, is_number, value.place))?,
        })
    }
}

fn stored(value: String, is_number: bool, place: Place) -> Built {
    if is_number { Built::plain(value, place) } else { Built::quoted(value, place) }
}

/// The declaration with its type, and the value that a variable of that type has until it is set.
fn typed(declaration: Built, holds: Type, types: &Types<'_>, place: Place) -> (Built, Option<Built>) {
    match holds {
        Type::Number => (declaration.with_plain(keys::TYPE, "number"), Some(Built::plain("0", place))),
        Type::Text => (declaration.with_plain(keys::TYPE, "text"), Some(Built::quoted("", place))),
        Type::Flag => (declaration.with_plain(keys::TYPE, "flag"), None),
        Type::Enum(position) => {
            let own = &types.enums[position];
            let case = |position| stored(own.stored(position), own.stores_numbers(), place);
            (declaration.with_list(keys::ONE_OF, (0..own.case_names().len()).map(case)), Some(case(0)))
        }
        Type::Any => (declaration, None),
    }
}
