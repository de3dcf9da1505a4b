//! Reads scene files.

use quipwright_content::files::Raw;
use quipwright_content::report::Report;
use quipwright_content::source::Source;
use quipwright_content::yaml::{Fields, Node, Shape, Tree};
use quipwright_content::{Diagnostic, Rulebook};
use quipwright_lang::facts::Value;
use quipwright_lang::{Condition, Owner, parse_condition};
use quipwright_program::{Program, RuleId};
use quipwright_runtime::protocol::OwnedQuery;

use super::{Instruction, parse_query, with_yarn_variable_as_fact};
use crate::unknown::{UnknownName, misspelt_character, unknown_fact};

const SCENE_KEYS: &[&str] = &["name", "seed", "steps"];
const EXPECT_KEYS: &[&str] = &["rule", "who", "say", "do", "cut_off", "reason", "facts", "that", "applies", "choices"];

/// A writer's test: commands, and what is expected to come of them.
pub(crate) struct Scene {
    pub(crate) name: String,
    pub(crate) seed: Option<u64>,
    /// Each with its line in the file.
    pub(super) steps: Vec<(usize, Step)>,
}

/// One item of a scene's `steps`.
pub(super) enum Step {
    Do(Instruction),
    ExpectSilence,
    Expect(Box<Expectation>),
}

/// The keys of one `expect`, about the next line and the state of the world.
#[derive(Default)]
pub(super) struct Expectation {
    pub(super) rule: Option<String>,
    pub(super) who: Option<String>,
    /// Any one of these.
    pub(super) say: Vec<String>,
    pub(super) actions: Vec<String>,
    pub(super) cut_off: Option<String>,
    pub(super) reason: Option<String>,
    pub(super) facts: Vec<(String, Option<Value>)>,
    /// The terms of conditions that have to hold.
    pub(super) that: Vec<Condition>,
    /// Feelings and norms.
    pub(super) applies: Vec<RuleId>,
    pub(super) choices: Option<Vec<String>>,
}

/// The file's scenes, or what is wrong with it.
pub(crate) fn read_scenes((name, bytes): Raw, rulebook: &Rulebook) -> Result<Vec<Scene>, Vec<Diagnostic>> {
    let mut report = Report::default();
    let (source, is_readable) = Source::decode(0, name, bytes, &mut report);
    let tree = if is_readable { Tree::parse(&source, &mut report) } else { None };
    let mut reader = SceneReader { rulebook, report };
    let items = tree.iter().flat_map(Tree::documents).filter(|document| !document.is_null()).flat_map(Node::items);
    let scenes = items.filter_map(|node| reader.scene(node)).collect();
    drop(tree);
    if reader.report.errors() > 0 { Err(reader.report.finish(&[source], |_| None)) } else { Ok(scenes) }
}

fn parse_facts(text: &str, rulebook: &Rulebook) -> Result<Vec<(String, Option<Value>)>, String> {
    match parse_query(text, rulebook).map_err(|error| error.to_string())? {
        OwnedQuery { on: None, who: None, facts, .. } => {
            Ok(facts.into_iter().map(|(key, value)| (with_yarn_variable_as_fact(&key), value)).collect())
        }
        _ => Err("write each as NAME->FACT=VALUE".to_owned()),
    }
}

/// A fact that is nobody's, or is misspelt, would let a scene pass without testing anything.
fn parse_that(text: &str, program: &Program) -> Result<Vec<Condition>, String> {
    let terms = parse_condition(text, &program.vocabulary)?;
    let near_miss =
        |unknown: Option<UnknownName>| unknown.filter(|unknown| unknown.is_near_miss).map(|unknown| unknown.text);
    let mut unknown = None;
    for term in &terms {
        term.each_fact(&mut |fact| match fact.owner {
            Owner::Speaker if program.knows_fact(&fact.name) => {
                unknown = Some(format!("say whose `{fact}` it is, as in `NAME->{fact}`"))
            }
            Owner::Speaker => unknown = unknown.take().or(near_miss(misspelt_character(&fact.name, program))),
            _ => unknown = unknown.take().or(near_miss(unknown_fact(&fact.name, program))),
        });
    }
    unknown.map_or(Ok(terms), Err)
}

/// Turns YAML into scenes, and collects what is wrong with it.
struct SceneReader<'a> {
    rulebook: &'a Rulebook,
    report: Report,
}

impl SceneReader<'_> {
    fn scene(&mut self, node: Node<'_>) -> Option<Scene> {
        let fields = Fields::read(node, "a scene", SCENE_KEYS, &mut self.report)?;
        let line_of = |node: Node<'_>| node.source().line_number(node.place().start as usize);
        if fields.get("steps").is_none() {
            self.report.error("missing-key", node.place(), "a scene needs `steps`");
        }
        let name = self.text(fields.get("name")).unwrap_or_else(|| format!("line {}", line_of(node)));
        let seed = fields.get("seed").and_then(|seed| seed.expect_number("`seed`", 0.0..=1e15, &mut self.report));
        Some(Scene {
            name,
            seed: seed.map(|seed| seed as u64),
            steps: fields.get("steps")?.items().filter_map(|step| Some((line_of(step), self.step(step)?))).collect(),
        })
    }

    fn text(&mut self, node: Option<Node<'_>>) -> Option<String> {
        node?.expect_text("this", &mut self.report).map(str::to_owned)
    }

    fn texts(&mut self, list: Option<Node<'_>>) -> Vec<String> {
        list.into_iter().flat_map(Node::items).filter_map(|item| self.text(Some(item))).collect()
    }

    fn checked<T>(&mut self, node: Node<'_>, result: Result<T, impl ToString>) -> Option<T> {
        result.map_err(|cause| _ = self.report.error("bad-value", node.place(), cause.to_string())).ok()
    }

    /// The items under a key that `parse` accepts. The others are reported.
    fn parsed<T>(&mut self, list: Option<Node<'_>>, key: &str, parse: impl Fn(&str) -> Result<T, String>) -> Vec<T> {
        let read = |node: Node<'_>| {
            let text = node.expect_text(key, &mut self.report)?;
            self.checked(node, parse(text))
        };
        list.into_iter().flat_map(Node::items).filter_map(read).collect()
    }

    fn step(&mut self, node: Node<'_>) -> Option<Step> {
        if node.shape() != Shape::Map {
            let text = node.expect_text("a step", &mut self.report)?;
            return self.checked(node, Instruction::parse(text, self.rulebook)).map(Step::Do);
        }
        let expect =
            Fields::read(node, "a step that is not a command", &["expect"], &mut self.report)?.verbatim("expect")?;
        if expect.text().is_some_and(|text| text.eq_ignore_ascii_case("silence")) {
            return Some(Step::ExpectSilence);
        }
        let fields = Fields::read(expect, "`expect`", EXPECT_KEYS, &mut self.report)?;
        if expect.pairs().next().is_none() {
            self.report
                .error("missing-key", node.place(), "this expects nothing")
                .advise("write `expect: silence`, or say what to expect");
        }
        let (rulebook, program) = (self.rulebook, &*self.rulebook.program);
        let rule = self.text(fields.get("rule"));
        if let Some((node, id)) = fields.get("rule").zip(rule.as_ref())
            && let Some(found) = self.checked(node, program.find_rule(id)).map(|rule| &program.rules[rule])
            && found.effects.actions.is_empty()
            && found.reaction.as_ref().is_some_and(|own| own.suggest.is_empty())
        {
            let message = format!("`{id}` gives no line or action");
            self.report.error("bad-value", node.place(), message).hint(format!("write `applies: {id}`"));
        }
        Some(Step::Expect(Box::new(Expectation {
            facts: self.parsed(fields.get("facts"), "`facts`", |text| parse_facts(text, rulebook)).concat(),
            that: self.parsed(fields.get("that"), "`that`", |text| parse_that(text, program)).concat(),
            applies: self.parsed(fields.get("applies"), "`applies`", |id| program.find_rule(id)),
            rule,
            who: self.text(fields.get("who")),
            say: self.texts(fields.verbatim("say")),
            actions: self.texts(fields.get("do")),
            cut_off: self.text(fields.get("cut_off")),
            reason: self.text(fields.get("reason")),
            choices: fields.get("choices").map(|list| self.texts(Some(list))),
        })))
    }
}
