//! Makes steps of the statements in a node.

use quipwright_lang::facts::{Name, did_you_mean, stable_hash};
use quipwright_lang::quote;

use super::code::rhai_text;
use super::helpers::Helper;
use super::lower::Lowering;
use super::slips;
use super::syntax::{Expr, ExprKind, Guard, Item, Kind, Line, Statement, Word, Words, all_in};
use super::template::{self, LineValues, Value};
use crate::forms::{Key, keys};
use crate::source::Place;
use crate::yaml::Built;

/// The rule that goes to whichever node a jump has worked out the title of.
const DISPATCHER: &str = "yarn.jump";
/// A `<<wait>>` whose length is worked out is made of waits of this many seconds.
const SHORT_WAIT: f64 = 0.05;
const KEYS_OF_A_BLOCK: usize = 8;

/// The making of the steps of one node.
struct Steps<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    /// The id of its rule.
    rule: &'l str,
    /// Each member of a line group is a rule of its own, which the node calls.
    is_in_line_group: bool,
}

pub(super) fn of_node<'a>(lowering: &mut Lowering<'a>, rule: &str, body: &'a [Statement]) -> Vec<Built> {
    Steps { lowering, rule, is_in_line_group: false }.block(body)
}

fn step(key: Key, text: impl Into<String>, place: Place) -> Built {
    Built::map(place).with_plain(key, text)
}

fn script(script: String, place: Place) -> Built {
    Built::map(place).with(keys::SCRIPT, Built::quoted(script, place))
}

fn tests_of(line: &Line) -> impl Iterator<Item = &Expr> {
    line.guard.iter().filter_map(|guard| guard.test.as_ref())
}

fn has_return(items: &[Item]) -> bool {
    items.iter().flat_map(|item| all_in(&item.body)).any(|statement| matches!(statement.kind, Kind::Return))
}

impl<'a> Steps<'_, 'a> {
    fn block(&mut self, body: &'a [Statement]) -> Vec<Built> {
        let mut steps = Vec::new();
        for (position, statement) in body.iter().enumerate() {
            let is_before_options = matches!(body.get(position + 1), Some(Statement { kind: Kind::Options(_), .. }));
            steps.extend(self.lowering.coder.draw_for(drawn_first(statement)));
            self.statement(statement, is_before_options, &mut steps);
        }
        steps
    }

    fn statement(&mut self, statement: &'a Statement, is_before_options: bool, steps: &mut Vec<Built>) {
        let (coder, place) = (&mut self.lowering.coder, statement.place);
        match &statement.kind {
            Kind::Line(line) => {
                let spoken = self.spoken(line, is_before_options);
                steps.push(self.conditional(spoken, line));
            }
            Kind::Options(items) => {
                let choices: Vec<_> = items.iter().map(|item| self.choice(item)).collect();
                steps.push(Built::map(place).with_list(keys::CHOICES, choices));
            }
            Kind::LineGroup(items) => self.line_group(items, place, steps),
            Kind::Branch { guard, body, otherwise } => steps.extend(self.branch(guard, body, otherwise, place)),
            Kind::Set { variable, value } => {
                steps.push(coder.assignment(&format!("world.{}", variable.text), value, place))
            }
            Kind::Jump { to, is_detour } => self.jump(to, *is_detour, place, steps),
            Kind::Return => {
                if self.is_in_line_group {
                    steps.push(step(
                        keys::REMEMBER,
                        format!("{} = true", coder.helpers.fact(Helper::Returning, None)),
                        place,
                    ));
                }
                steps.push(step(keys::RETURN, "true", place));
            }
            Kind::Stop => steps.push(step(keys::END, "true", place)),
            Kind::Wait(Expr { kind: ExprKind::Number(seconds), .. }) => {
                steps.push(step(keys::WAIT, seconds.to_string(), place))
            }
            Kind::Wait(seconds) => self.wait(seconds, place, steps),
            Kind::Call(call) => steps.push(script(format!("{};", coder.script(call)), place)),
            Kind::Command(words) => {
                let values = self.values(words);
                let command = self.checked(template::plain(&words.atoms, &values), words.place);
                steps.push(Built::map(place).with(keys::DO, Built::map(place).with(keys::COMMAND, command)));
            }
            Kind::Declare { .. } | Kind::Enum { .. } => {}
        }
    }

    fn values(&mut self, words: &Words) -> Vec<Value> {
        let filled =
            |(position, value)| self.lowering.coder.filled(value, template::is_selector(&words.atoms, position));
        words.values.iter().enumerate().map(filled).collect()
    }

    fn checked(&mut self, text: Result<String, String>, place: Place) -> Option<Built> {
        text.map(|text| Built::quoted(text, place))
            .map_err(|cause| _ = self.lowering.report.error("syntax", place, cause))
            .ok()
    }

    /// A map with the line's id, its words and its tags.
    fn worded(
        &mut self,
        line: &Line,
        said: &[super::syntax::Atom],
        values: LineValues,
        last_tag: Option<&str>,
    ) -> Built {
        let text = self.checked(template::spoken(said, &values.values), line.words.place);
        self.lowering.values.insert(Name::from(line.id.text.as_str()), values);
        let tags = line
            .tags
            .iter()
            .map(|tag| Built::quoted(&tag.text, tag.place))
            .chain(last_tag.map(|tag| Built::quoted(tag, line.place)));
        Built::map(line.place)
            .with(keys::ID, Built::quoted(&line.id.text, line.id.place))
            .with(keys::TEXT, text)
            .with_list(keys::TAGS, tags)
    }

    /// The step for a line, less its condition.
    fn spoken(&mut self, line: &Line, is_before_options: bool) -> Built {
        let (project, place) = (self.lowering.project, line.words.place);
        let (name, said) = template::split_speaker(&line.words.atoms, |name| project.character(name).is_some());
        let fixed = name.as_deref().and_then(template::letters);
        let who = fixed.as_deref().and_then(|name| project.character(name));
        let from_shared = |id: &Word| Built::map(line.place).with(keys::LINES, Built::quoted(&id.text, id.place));
        let step = if let Some(source) = line.shadow_of.as_ref().filter(|id| self.lowering.names.is_shared(id)) {
            from_shared(source)
        } else {
            let values = self.values(&line.words);
            let shown = name
                .as_ref()
                .filter(|_| who.is_none())
                .and_then(|name| self.checked(template::plain(name, &values), place));
            let speaker = name.map(|_| who.map(str::to_owned).or(fixed).unwrap_or_default());
            let last_tag = is_before_options.then_some("lastline");
            let own =
                self.worded(line, said, LineValues { values, speaker }, last_tag).with(keys::SHOWN_SPEAKER, shown);
            if self.lowering.names.is_shared(&line.id) {
                self.lowering.shared_lines.push((line.id.clone(), own));
                from_shared(&line.id)
            } else {
                own
            }
        };
        step.with(keys::WHO, who.map(|who| Built::quoted(who, place)))
    }

    /// Gives a line or a choice its `<<if>>` and its `<<once>>`.
    fn conditional(&mut self, step: Built, line: &Line) -> Built {
        let Some(Guard { is_once, test, place }) = &line.guard else { return step };
        let terms = test.iter().flat_map(|test| self.lowering.coder.terms(test));
        step.with(keys::WHEN, Built::list(terms, *place))
            .with(keys::ONCE, is_once.then(|| Built::plain("true", *place)))
    }

    fn choice(&mut self, Item { line, body }: &'a Item) -> Built {
        let values = LineValues { values: self.values(&line.words), speaker: None };
        let choice = self.worded(line, &line.words.atoms, values, None);
        let show = line.guard.as_ref().map(|guard| Built::plain("always", guard.place));
        self.conditional(choice, line).with(keys::SHOW, show).with_list(keys::STEPS, self.block(body))
    }

    fn line_group(&mut self, items: &'a [Item], place: Place, steps: &mut Vec<Built>) {
        let id_of = |item: &Item| format!("{}.{}", self.rule, item.line.id.text.replace(':', "_"));
        let ids: Vec<_> = items.iter().map(id_of).collect();
        let event = format!("{}.group", ids.first().map_or("", String::as_str));
        let was_in_group = std::mem::replace(&mut self.is_in_line_group, true);
        for (position, (Item { line, body }, id)) in items.iter().zip(ids).enumerate() {
            let (mut own, id) =
                (Vec::from_iter(self.lowering.coder.draw_for(&line.words.values)), self.lowering.unique(id));
            own.push(self.spoken(line, false));
            own.extend(self.block(body));
            let rule = Built::map(line.place)
                .with(keys::ID, Built::quoted(&id, line.place))
                .with(keys::ON, Built::quoted(&event, line.place));
            let position = (items.len() > 1).then_some(position);
            let rule = self.lowering.guarded(
                rule.with_plain(keys::PER, "world"),
                &id,
                line.guard.as_slice(),
                position,
                line.place,
            );
            self.lowering.rules.push(rule.with_list(keys::STEPS, own));
        }
        self.is_in_line_group = was_in_group;
        steps.push(
            Built::map(place).with(keys::CALL, Built::map(place).with(keys::FOLLOW_UP_ON, Built::quoted(event, place))),
        );
        if has_return(items) {
            let returning = self.lowering.coder.helpers.fact(Helper::Returning, None);
            let forget = (!was_in_group).then(|| step(keys::REMEMBER, format!("forget {returning}"), place));
            steps.push(
                step(keys::IF, returning, place)
                    .with_list(keys::STEPS, forget.into_iter().chain([step(keys::RETURN, "true", place)])),
            );
        }
    }

    /// `None` if there is nothing in it.
    fn branch(
        &mut self,
        guard: &Guard,
        body: &'a [Statement],
        otherwise: &'a [Statement],
        place: Place,
    ) -> Option<Built> {
        let (mut terms, mut steps) = (Vec::new(), Vec::new());
        terms.extend(guard.test.iter().flat_map(|test| self.lowering.coder.terms(test)));
        if guard.is_once {
            for key in self.keys_of_block(body) {
                let has_run = self.lowering.coder.helpers.fact(Helper::Once, Some(&quote(&key)));
                terms.push(Built::plain(format!("not {has_run}"), guard.place));
                steps.push(step(keys::REMEMBER, format!("{has_run} = true"), guard.place));
            }
        }
        steps.extend(self.block(body));
        let otherwise = self.block(otherwise);
        if steps.is_empty() && otherwise.is_empty() {
            return None;
        }
        Some(
            Built::map(place)
                .with(keys::IF, Built::list(terms, guard.place))
                .with_list(keys::STEPS, steps)
                .with_list(keys::ELSE, otherwise),
        )
    }

    /// What a save knows a `<<once>>` block by: each of its first few statements. It stays spent while any of those is in it.
    fn keys_of_block(&mut self, body: &[Statement]) -> Vec<String> {
        let (text, mut keys) = (&self.lowering.source.text, Vec::new());
        for statement in body.iter().take(KEYS_OF_A_BLOCK) {
            let by_content = || format!("{}.{:08x}", self.rule, stable_hash(&text[statement.place.range()]) as u32);
            keys.push(
                self.lowering.unique(statement.lines().first().map_or_else(by_content, |line| line.id.text.clone())),
            );
        }
        if keys.is_empty() {
            keys.push(self.lowering.unique(format!("{}.once", self.rule)));
        }
        keys
    }

    fn jump(&mut self, to: &Expr, is_detour: bool, place: Place, steps: &mut Vec<Built>) {
        let (names, project) = (self.lowering.names, self.lowering.project);
        let target = match &to.kind {
            ExprKind::Text(title) if names.titled(title).is_empty() && !project.has_rule(title) => {
                let message = format!("there is no node called `{title}`");
                let hint = did_you_mean(title, names.titles.iter().map(|title| title.text.as_str()));
                steps.push(script(format!("throw {};", rhai_text(&message)), place));
                self.lowering
                    .report
                    .warning(slips::CODE, to.place, message)
                    .hint(hint.or_else(|| Some("to get here in play is a fault".to_owned())));
                return;
            }
            ExprKind::Text(title) => self.target(title, to.place),
            _ => {
                let destination = self.lowering.coder.helpers.fact(Helper::Destination, None);
                steps.push(self.lowering.coder.assignment(&destination, to, place));
                if self.lowering.unique(DISPATCHER.to_owned()) == DISPATCHER {
                    self.add_dispatcher(&destination, place);
                }
                Built::quoted(DISPATCHER, to.place)
            }
        };
        let jump = Built::map(place);
        steps.push(if is_detour {
            jump.with(keys::CALL, target)
        } else {
            jump.with(keys::GOTO, target).with_plain(keys::UNWIND, "true")
        });
    }

    /// A group is gone to by its event, so that the matcher picks one of its nodes.
    fn target(&self, title: &str, place: Place) -> Built {
        let name = Built::quoted(title, place);
        match self.lowering.names.titled(title) {
            [first, ..] if !first.guards.is_empty() => Built::map(place).with(keys::FOLLOW_UP_ON, name),
            _ => name,
        }
    }

    fn add_dispatcher(&mut self, destination: &str, place: Place) {
        let go_to = |title: &&Word| {
            step(keys::WHEN, format!("{destination} == {}", quote(&title.text)), place)
                .with(keys::GOTO, self.target(&title.text, place))
        };
        let nowhere =
            script(format!("throw \"there is no node called `\" + get({}) + \"`\";", rhai_text(destination)), place);
        let steps = self.lowering.names.titles.iter().map(go_to).chain([nowhere]);
        let rule = step(keys::ID, DISPATCHER, place).with_list(keys::STEPS, steps);
        self.lowering.rules.push(rule);
    }

    fn wait(&mut self, seconds: &Expr, place: Place, steps: &mut Vec<Built>) {
        let label = self.lowering.unique(format!("{}.wait", self.rule));
        let left = self.lowering.coder.helpers.fact(Helper::Waiting, Some(&quote(&label)));
        let again = [
            step(keys::WAIT, SHORT_WAIT.to_string(), place),
            step(keys::REMEMBER, format!("{left} -= {SHORT_WAIT}"), place),
            step(keys::GOTO, &label, place),
        ];
        steps.push(self.lowering.coder.assignment(&left, seconds, place));
        steps.extend([
            step(keys::LABEL, label, place),
            step(keys::IF, format!("{left} > 0"), place).with_list(keys::STEPS, again),
        ]);
    }
}

/// The expressions that are worked out as soon as the statement is come to.
fn drawn_first(statement: &Statement) -> Vec<&Expr> {
    match &statement.kind {
        Kind::Line(_) | Kind::Options(_) => {
            statement.lines().into_iter().flat_map(|line| line.words.values.iter().chain(tests_of(line))).collect()
        }
        Kind::LineGroup(items) => items.iter().flat_map(|item| tests_of(&item.line)).collect(),
        Kind::Branch { guard, .. } => guard.test.iter().collect(),
        Kind::Set { value: own, .. } | Kind::Jump { to: own, .. } | Kind::Wait(own) | Kind::Call(own) => vec![own],
        Kind::Command(words) => words.values.iter().collect(),
        Kind::Declare { .. } | Kind::Enum { .. } | Kind::Return | Kind::Stop => Vec::new(),
    }
}
