//! Reads `say` and `steps`, with their branches, labels and jumps, into one flat list.

use quipwright_lang::Owner;
use quipwright_lang::facts::Name;
use quipwright_program::{Deck, Effects, FollowUp, Fork, Jump, Line, Rule, RuleId, Say, Step, Target};
use smallvec::SmallVec;

use super::fields::Fields;
use super::jumps::Jumps;
use super::{Reader, choices, conditions, effects, lines, step_slips};
use crate::forms::{Form, Key, keys};
use crate::map::{LineSite, Role, Space};
use crate::yaml::{Node, Shape};

const JUMP_KEYS: [Key; 4] = [keys::GOTO, keys::CALL, keys::RETURN, keys::END];

/// The keys that tell a step which is no line, each with the form of such a step.
const FLOW_KEYS: [(Key, Form); 11] = [
    (keys::CHOICES, Form::ChoicesStep),
    (keys::IF, Form::IfStep),
    (keys::ELSE, Form::IfStep),
    (keys::LABEL, Form::LabelStep),
    (keys::GOTO, Form::JumpStep),
    (keys::CALL, Form::JumpStep),
    (keys::RETURN, Form::JumpStep),
    (keys::END, Form::JumpStep),
    (keys::WAIT, Form::WaitStep),
    (keys::ASK, Form::AskStep),
    (keys::FOLLOW_UP_ON, Form::AskStep),
];

/// Gathers the steps of one rule.
pub(super) struct FlowReader<'t> {
    rule: RuleId,
    steps: SmallVec<[Step; 1]>,
    /// Where each is written. For a label or a jump, that is its name.
    nodes: SmallVec<[Node<'t>; 2]>,
    /// How many branches the next step is inside.
    depth: usize,
    /// Some step so far may leave the rest out.
    has_jumped: bool,
}

impl<'t> FlowReader<'t> {
    pub(super) fn new(rule: RuleId) -> Self {
        Self { rule, steps: SmallVec::new(), nodes: SmallVec::new(), depth: 0, has_jumped: false }
    }

    /// The position of the next step.
    pub(super) fn position(&self) -> usize {
        self.steps.len()
    }

    fn add(&mut self, step: Step, node: Node<'t>) {
        self.steps.push(step);
        self.nodes.push(node);
    }

    /// Adds a step with `count` branches, each of which `read_branch` reads. `step` makes it from where those start and
    /// where they gather.
    pub(super) fn add_branching(
        &mut self,
        node: Node<'t>,
        count: usize,
        mut read_branch: impl FnMut(&mut Self, usize),
        step: impl FnOnce(&[usize], usize) -> Step,
    ) {
        let (own, mut starts, mut gathers) = (self.position(), Vec::new(), Vec::new());
        self.add(Step::Return, node);
        self.depth += 1;
        for branch in 0..count {
            starts.push(self.position());
            read_branch(self, branch);
            gathers.push(self.position());
            self.add(Step::Return, node);
        }
        self.depth -= 1;
        let end = self.position();
        for gather in gathers {
            self.steps[gather] = Step::Gather(end);
        }
        self.steps[own] = step(&starts, end);
    }

    pub(super) fn add_say(&mut self, reader: &mut Reader, who: Owner, deck: Deck, node: Node<'t>) {
        let (deck, is_sure) = (lines::add_deck(reader, deck), self.depth == 0 && !self.has_jumped);
        self.add(Step::Say(Say { who: who.into(), deck, is_sure, awaits_answer: false }), node);
    }

    /// Reads the `say` or the `steps` of a rule.
    pub(super) fn read_speech(&mut self, reader: &mut Reader, fields: &Fields<'t>) {
        if let Some(node) = fields.verbatim(keys::SAY) {
            let because = "does not go with `say`: one is a run of lines, the other a choice of one";
            fields.refuse(keys::STEPS, because, &mut reader.report);
            let deck = lines::read_deck(reader, fields);
            return self.add_say(reader, Owner::Speaker, deck, node);
        }
        let because = "is about the lines under `say`, and this rule has none";
        fields.refuse_all(&[keys::ORDER, keys::RUN_OUT, keys::SILENCE], because, &mut reader.report);
        self.read_steps(reader, fields.get(keys::STEPS));
    }

    pub(super) fn read_steps(&mut self, reader: &mut Reader, list: Option<Node<'t>>) {
        let Some(list) = list else { return };
        lines::check_list(reader, list);
        for node in list.items() {
            self.read_step(reader, node);
        }
    }

    fn read_step(&mut self, reader: &mut Reader, node: Node<'t>) {
        if step_slips::report_misplaced_key(reader, node, &FLOW_KEYS.map(|(key, _)| key)) {
            return;
        }
        let is_line = node.text().is_some()
            || node.verbatim(keys::TEXT).is_some()
            || lines::as_screenplay(reader, node).is_some();
        let Some((key, form)) = FLOW_KEYS.into_iter().find(|(key, _)| !is_line && node.verbatim(*key).is_some()) else {
            step_slips::warn_of_spoken_keyword(reader, node);
            let (who, deck) = lines::read_spoken_step(reader, node);
            return self.add_say(reader, who, deck, node);
        };
        let Some(fields) = reader.read_form(node, &format!("a step with `{key}`"), form) else { return };
        if form != Form::JumpStep
            && fields.require(key, &format!("`{key}` has nothing after it"), &mut reader.report).is_none()
        {
            return;
        }
        match form {
            Form::ChoicesStep => choices::read_menu(reader, self, &fields, false),
            Form::IfStep => self.read_if(reader, &fields),
            Form::LabelStep => self.read_label(reader, &fields),
            Form::JumpStep => self.read_exit(reader, &fields, key),
            Form::WaitStep => self.add_silent_line(reader, &fields, None),
            _ => {
                let question = effects::read_question(reader, &fields);
                self.add_silent_line(reader, &fields, question);
            }
        }
    }

    fn read_if(&mut self, reader: &mut Reader, fields: &Fields<'t>) {
        let Some(condition) =
            fields.require(keys::IF, "`else` belongs in the same step as its `if`", &mut reader.report)
        else {
            return;
        };
        let branches = [fields.get(keys::STEPS), fields.get(keys::ELSE)];
        if branches[1].is_none() {
            fields.require(keys::STEPS, "this `if` needs `steps`, for when it holds", &mut reader.report);
        }
        self.add_fork(reader, condition, |flow, reader, branch| flow.read_steps(reader, branches[branch]));
    }

    /// `read_branch` is called with 0 for when the condition holds, and with 1 for when it does not.
    fn add_fork(
        &mut self,
        reader: &mut Reader,
        node: Node<'t>,
        mut read_branch: impl FnMut(&mut Self, &mut Reader, usize),
    ) {
        let condition = conditions::read_condition(reader, node).into();
        let fork = |starts: &[usize], end| Step::If(Box::new(Fork { condition, otherwise: starts[1], end }));
        self.add_branching(node, 2, |flow, branch| read_branch(flow, reader, branch), fork);
    }

    fn read_label(&mut self, reader: &mut Reader, fields: &Fields<'t>) {
        let role = Role::Declared(Space::Labels(self.rule), "a label");
        if let Some(node) = fields.get(keys::LABEL)
            && let Some(name) = reader.read_name_as(role, node, keys::LABEL.quoted)
        {
            self.add(Step::Label(name), node);
        }
    }

    /// Reads `goto`, `call`, `return` or `end`. A `when` beside it is short for an `if`.
    fn read_exit(&mut self, reader: &mut Reader, fields: &Fields<'t>, key: Key) {
        for other in JUMP_KEYS.into_iter().filter(|other| *other != key) {
            fields.refuse(other, &format!("does not go with `{key}`; give it a step of its own"), &mut reader.report);
        }
        if key != keys::GOTO {
            fields.refuse_all(&[keys::UNWIND, keys::RELEASE], "is for a `goto`", &mut reader.report);
        }
        let read = |flow: &mut Self, reader: &mut Reader| {
            let Some(node) = fields.verbatim(key) else { return };
            if key == keys::GOTO || key == keys::CALL {
                flow.read_jump(reader, node, key, Some(fields));
            } else if node.is_missing() || fields.flag(key, &mut reader.report) {
                flow.has_jumped = true;
                flow.add(if key == keys::END { Step::End } else { Step::Return }, fields.node);
            }
        };
        let Some(when) = fields.get(keys::WHEN) else { return read(self, reader) };
        self.add_fork(reader, when, |flow, reader, branch| {
            if branch == 0 {
                read(flow, reader);
            }
        });
    }

    /// Where it leads is settled once all rules have been read. `step` has its options, if it is a step of its own.
    pub(super) fn read_jump(&mut self, reader: &mut Reader, node: Node<'t>, key: Key, step: Option<&Fields<'t>>) {
        let [unwinds, releases] =
            [keys::UNWIND, keys::RELEASE].map(|option| step.is_some_and(|step| step.flag(option, &mut reader.report)));
        let jump = if node.shape() == Shape::Map {
            let Some(name) = read_event_of_jump(reader, node) else { return };
            Jump { name, to: Target::Best, unwinds, releases }
        } else {
            let Some(name) = node.expect_id(key.quoted, &mut reader.report) else { return };
            Jump { name: reader.intern(name), to: Target::Label(0), unwinds, releases }
        };
        self.has_jumped = true;
        self.add(if key == keys::CALL { Step::Call(jump) } else { Step::Goto(jump) }, node);
    }

    /// Adds a `wait` or an `ask`, each of which is a line with no words.
    fn add_silent_line(&mut self, reader: &mut Reader, fields: &Fields<'t>, question: Option<FollowUp>) {
        if let Some(map) = &mut reader.map {
            map.lines.push(LineSite::of(fields.node));
        }
        let (mut line, asks) = (Line::default(), question.is_some());
        line.is_silent = true;
        let options = line.options_mut();
        options.when = fields.get(keys::WHEN).map(|when| Box::new(conditions::read_condition(reader, when).into()));
        options.pause = fields
            .get_if_allowed(keys::WAIT)
            .and_then(|_| fields.duration(keys::WAIT, &mut reader.report))
            .unwrap_or(0);
        options.effects = Effects { then: question.into_iter().collect(), ..Effects::default() };
        self.add_say(reader, Owner::Speaker, Deck { lines: [line].into(), ..Deck::default() }, fields.node);
        if let Some(Step::Say(say)) = self.steps.last_mut() {
            say.awaits_answer = asks;
        }
    }

    /// Gives the rule its steps.
    pub(super) fn finish(self, reader: &mut Reader, rule: &mut Rule, jumps: &mut Jumps<'t>) {
        let is_plain = |step: &Step| match step {
            Step::Say(say) => reader.contents.decks[say.deck].lines.iter().all(|line| !line.is_silent),
            Step::Choices(menu) => menu.follows_speech,
            _ => false,
        };
        rule.has_flow = !self.steps.iter().all(is_plain);
        rule.steps = self.steps;
        if rule.has_flow {
            if let Some(map) = &mut reader.map {
                map.steps.insert(self.rule, self.nodes.iter().map(|node| node.place()).collect());
            }
            jumps.add(reader, rule, &self.nodes);
        }
    }
}

fn read_event_of_jump(reader: &mut Reader, node: Node<'_>) -> Option<Name> {
    let fields = reader.read_form(node, "a jump to the best rule", Form::BestRule)?;
    let on =
        fields.require(keys::FOLLOW_UP_ON, "this needs `on`, the event that rules compete for", &mut reader.report)?;
    let event = reader.read_name_as(Role::FollowedUp, on, "an event")?;
    reader.events.add(event.clone());
    Some(event)
}
