//! States as claims for the solver what it takes for a rule to match, to be performed, and to beat another.

use std::borrow::Cow;

use quipwright_content::Reads;
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::solve::Claim;
use quipwright_lang::{
    Among, Builtin, Change, Comparison, Condition, Effect, Expr, FactRef, Owner, keys_in, parse_key,
};
use quipwright_program::{Cooldown, DeckId, Effects, Line, Program, Rule, RunOut, Say, Step, Term};

use crate::rules::{conditions_of, effects_of, has_one_speaker, lines_of};

/// One thing that a rule needs, with the part of the rule that asks for it.
#[derive(Clone)]
pub(crate) struct Requirement<'b> {
    pub(crate) claim: Claim<'b>,
    pub(crate) cause: Cause<'b>,
}

/// The part of a rule that a requirement comes from, which displays as a message names it.
#[derive(Clone, Copy)]
pub(crate) enum Cause<'b> {
    Event(&'b [Name]),
    Speaker(&'b [Name]),
    Variable(&'b Name),
    Term(&'b Condition),
    Else(&'b Condition),
    Lines,
    OnTheWay,
}

impl std::fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = |names: &[Name]| names.iter().map(Name::as_str).collect::<Vec<_>>().join(", ");
        match self {
            Self::Event(events) => write!(f, "`on: {}`", list(events)),
            Self::Speaker(speakers) => write!(f, "`who: {}`", list(speakers)),
            Self::Variable(variable) => write!(f, "what `{variable}` can stand for"),
            Self::Term(condition) => write!(f, "`{condition}`"),
            Self::Else(condition) => write!(f, "the `else` of `{condition}`"),
            Self::OnTheWay => f.write_str("what the line needs"),
            Self::Lines => f.write_str("the `when` of any of its lines"),
        }
    }
}

fn value_of(name: &Name) -> Expr {
    Expr::Fact(Box::new(FactRef::plain(name.clone())))
}

fn is_among(fact: &Name, names: &[Name]) -> Claim<'static> {
    let values = names.iter().cloned().map(Value::Text).map(Expr::Constant);
    Condition::OneOf(FactRef::plain(fact.clone()), values.collect()).into()
}

/// The claim that the query's `on`, `who` or `from` is one of these.
pub(crate) fn query_names(builtin: Builtin, names: &[Name], program: &Program) -> Claim<'static> {
    is_among(program.vocabulary.builtin_name(builtin), names)
}

pub(super) fn is_set(fact: &Name) -> Claim<'static> {
    Condition::Has(FactRef::plain(fact.clone())).into()
}

/// The facts declared with `roll` that the conditions of a rule, or of its lines, read.
pub(super) fn rolls_read_by(rule: &Rule, program: &Program) -> Vec<Name> {
    let mut reads = Reads::new(&program.vocabulary);
    for condition in conditions_of(rule, program) {
        reads.condition(condition);
    }
    let is_rolled = |fact: &Name| program.vocabulary.declaration(fact).is_some_and(|fact| fact.roll.is_some());
    reads.facts.into_keys().filter(is_rolled).collect()
}

pub(crate) fn condition_requirement(condition: &Condition) -> Requirement<'_> {
    Requirement { claim: condition.into(), cause: Cause::Term(condition) }
}

/// What is known of the `if`s that lead straight to a step, with no line between in which facts could change.
pub(crate) fn requirements_of_branch(rule: &Rule, mut position: usize) -> Vec<Requirement<'_>> {
    let mut requirements = Vec::new();
    for (at, step) in rule.steps[..position].iter().enumerate().rev() {
        let Step::If(fork) = step else { continue };
        if position == at + 1 {
            requirements.push(condition_requirement(&fork.condition));
        } else if position == fork.otherwise {
            requirements.push(Requirement {
                claim: Claim::from(&fork.condition).negated(),
                cause: Cause::Else(&fork.condition),
            });
        } else {
            continue;
        }
        position = at;
    }
    requirements
}

/// All that has to hold for a rule to match. Its variables are among the unknowns.
pub(crate) fn requirements<'b>(rule: &'b Rule, program: &'b Program) -> Vec<Requirement<'b>> {
    let mut requirements = requirements_except_lines(rule, program);
    requirements.extend(has_line_to_say(rule, program).map(|claim| Requirement { claim, cause: Cause::Lines }));
    requirements
}

pub(crate) fn requirements_except_lines<'b>(rule: &'b Rule, program: &'b Program) -> Vec<Requirement<'b>> {
    let who = program.vocabulary.builtin_name(Builtin::Who);
    let mut requirements = vec![Requirement { claim: Claim::Speaker(&rule.who), cause: Cause::Speaker(&rule.who) }];
    // A mind takes `greet.wave` for a `greet`, so there `on` can be more than what is listed.
    if !rule.on.is_empty() && rule.is_dialogue() {
        let claim = query_names(Builtin::On, &rule.on, program);
        requirements.push(Requirement { claim, cause: Cause::Event(&rule.on) });
    }
    // A goal can be given any names, its own holder's among them, so its variables require nothing.
    let variables = if rule.is_task() { None } else { rule.variables.as_ref() };
    let mut taken = vec![who];
    for (variable, among) in variables.iter().flat_map(|variables| variables.names.iter().zip(&variables.among)) {
        let differs = |other: &&Name| {
            Condition::Compare(FactRef::plain(variable.clone()), Comparison::NotEqual, value_of(other)).into()
        };
        let claim = match among {
            Among::Words(words) => is_among(variable, words),
            Among::ArgumentsOf(_) => is_set(variable),
            _ => Claim::All([is_set(variable)].into_iter().chain(taken.iter().map(differs)).collect()),
        };
        if among.is_of_characters() {
            taken.push(variable);
        }
        requirements.push(Requirement { claim, cause: Cause::Variable(variable) });
    }
    requirements.extend(rule.when.iter().map(|own| condition_requirement(&own.condition)));
    requirements
}

/// The claim that everyone who has to speak is there, and that some step has a line. `None` if that is always so.
fn has_line_to_say<'b>(rule: &'b Rule, program: &'b Program) -> Option<Claim<'b>> {
    let can_pass = |step: &Say| program.decks[step.deck].can_pass;
    if has_one_speaker(rule) && !rule.says().any(can_pass) {
        return None;
    }
    let is_spoken =
        |step: &'b Say| Claim::SpokenBy(Cow::Borrowed(&step.who), Box::new(deck_has_line(step.deck, program)));
    let needed = rule.says().filter(|step| step.is_sure && !can_pass(step)).map(is_spoken);
    let some_line = (!rule.has_flow).then(|| Claim::Any(rule.says().map(is_spoken).collect()));
    Some(Claim::All(needed.chain(some_line).collect()))
}

/// The claim that dealing from this deck gives a line.
fn deck_has_line<'b>(deck: DeckId, program: &'b Program) -> Claim<'b> {
    let deck = &program.decks[deck];
    let can_be_dealt = |line: &'b Line| {
        let of_group = line.options().group.as_ref().map(|(_, group)| deck_has_line(*group, program));
        Claim::All(line.options().when.as_deref().map(Claim::from).into_iter().chain(of_group).collect())
    };
    if deck.can_pass { Claim::Any(deck.lines.iter().map(can_be_dealt).collect()) } else { Claim::TRUE }
}

/// What can make `rule` unavailable while its conditions hold, and leave `own` available. It completes "while it is…".
pub(crate) fn unavailability(rule: &Rule, own: &Rule, program: &Program) -> Option<&'static str> {
    fn can_run_out(deck: DeckId, own: &Rule, program: &Program) -> bool {
        let deck = &program.decks[deck];
        let can_go = |line: &Line| {
            line.options().once.is_some()
                || line.options().tags.iter().any(|tag| !own.tags.contains(tag))
                || line.options().group.as_ref().is_some_and(|(_, group)| can_run_out(*group, own, program))
        };
        deck.can_pass && (deck.run_out == RunOut::Pass || deck.lines.iter().any(can_go))
    }
    let needs_others = !has_one_speaker(rule)
        || rule.variables.iter().flat_map(|variables| &variables.among).any(|among| !matches!(among, Among::Words(_)));
    let reasons = [
        (rule.once, "spent"),
        (!matches!(rule.cooldown, None | Some(Cooldown::Time(0))), "resting"),
        (rule.fresh_for.is_some(), "left with only repeats"),
        (rule.penalty.is_some(), "held back by its penalty"),
        (rule.chance.is_some_and(|chance| chance < 1.0), "unlucky"),
        (rule.says().any(|step| can_run_out(step.deck, own, program)), "out of lines"),
        (rule.tags.iter().any(|tag| !own.tags.contains(tag)), "switched off"),
        (needs_others, "short of a character that it needs"),
        (can_fail(rule, program), "passed over for an effect that fails"),
    ];
    reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}

/// Whether one of its effects needs a value that may be missing, or runs a script.
fn can_fail(rule: &Rule, program: &Program) -> bool {
    let is_sure_value = |value: &Expr| match value {
        Expr::Constant(_) => true,
        Expr::Fact(fact) => fact.is_plain() && program.vocabulary.default_of(&fact.name).is_some(),
        Expr::Arithmetic(..) => false,
    };
    let is_sure = |effect: &Effect| {
        !matches!(effect.fact.owner, Owner::NamedBy(_))
            && effect.fact.args.iter().chain(effect.change.value()).all(is_sure_value)
    };
    effects_of(rule, program).any(|own| own.script.is_some() || !own.remember.iter().all(|effect| is_sure(effect)))
}

/// Whether `rival` could ever outrank `own`, judged by their priorities and scores alone.
pub(super) fn could_beat(rival: &Rule, own: &Rule) -> bool {
    let least = own.base_score().0 + own.prefer.iter().map(|term| term.weight.0.min(0)).sum::<i64>();
    let most = rival.base_score().0 + rival.most_preferred() + i64::from(could_win_by_name(rival, own));
    rival.number != own.number && (rival.priority, most) > (own.priority, least)
}

/// Whether `rival` could break a tie by naming its speaker where `own` gives only a kind.
fn could_win_by_name(rival: &Rule, own: &Rule) -> bool {
    !own.who.is_empty() && !rival.who.is_empty() && own.is_dialogue()
}

/// The claim that `rival` matches with its variables standing for `bound`, and is better than `own`, if there is one.
pub(crate) fn beats<'b>(rival: &'b Rule, bound: &[Name], own: Option<&'b Rule>, program: &'b Program) -> Claim<'b> {
    let pairs: Vec<_> = rival.parameters().iter().cloned().zip(bound.iter().cloned()).collect();
    let theirs = |claim: Claim<'b>| if pairs.is_empty() { claim } else { Claim::Bound(pairs.clone(), Box::new(claim)) };
    let mut parts: Vec<_> =
        requirements(rival, program).into_iter().map(|requirement| theirs(requirement.claim)).collect();
    if let Some(own) = own.filter(|own| own.priority >= rival.priority) {
        // Scores are doubled, which leaves room for the half point of a name over a kind.
        let weigh = |term: &'b Term, sign: i64| (2 * sign * term.weight.0, Claim::from(&*term.condition));
        let preferred = rival.prefer.iter().map(|term| weigh(term, 1)).map(|(weight, claim)| (weight, theirs(claim)));
        let mut weights: Vec<_> = preferred.chain(own.prefer.iter().map(|term| weigh(term, -1))).collect();
        if could_win_by_name(rival, own) {
            let who = program.vocabulary.builtin_name(Builtin::Who);
            weights.push((1, Claim::All(vec![is_among(who, &rival.who), is_among(who, &own.who).negated()])));
        }
        let lead = 2 * (own.base_score().0 - rival.base_score().0);
        parts.push(if own.priority > rival.priority { Claim::TRUE.negated() } else { Claim::Outweighs(weights, lead) });
    }
    Claim::All(parts)
}

/// The claims that keep a rule's effects from failing, and its text from having gaps. A rule matches without them, so
/// they are only preferred.
pub(super) fn soft_constraints(rule: &Rule, program: &Program) -> Vec<Claim<'static>> {
    let mut soft = SoftConstraints::default();
    for effects in effects_of(rule, program) {
        soft.add_effects(effects, program);
    }
    for text in lines_of(rule, program).filter_map(|line| line.text.as_ref()) {
        text.each_fact(&mut |fact| soft.require_value(fact, Comparison::Equal));
    }
    soft.claims
}

/// Collects the claims for [`soft_constraints`], with each test of a fact only once.
#[derive(Default)]
struct SoftConstraints {
    claims: Vec<Claim<'static>>,
    seen: std::collections::BTreeSet<String>,
}

impl SoftConstraints {
    /// Requires a fact to compare so with itself: only a value equals itself, and only a number is at least itself.
    fn require_value(&mut self, fact: &FactRef, comparison: Comparison) {
        let condition = Condition::Compare(fact.clone(), comparison, Expr::Fact(Box::new(fact.clone())));
        if self.seen.insert(condition.to_string()) {
            self.require_owner_and_args(fact);
            self.claims.push(condition.into());
        }
    }

    fn require_owner_and_args(&mut self, fact: &FactRef) {
        if matches!(fact.owner, Owner::NamedBy(_)) {
            self.claims.push(Claim::SpokenBy(Cow::Owned(fact.owner.clone()), Box::new(Claim::TRUE)));
        }
        for arg in fact.args.iter() {
            self.require_operands(arg, Comparison::Equal);
        }
    }

    fn require_operands(&mut self, value: &Expr, comparison: Comparison) {
        match value {
            Expr::Constant(_) => {}
            Expr::Fact(fact) => self.require_value(fact, comparison),
            Expr::Arithmetic(_, sides) => {
                for side in sides.iter() {
                    self.require_operands(side, Comparison::AtLeast);
                }
            }
        }
    }

    fn add_effects(&mut self, effects: &Effects, program: &Program) {
        for effect in effects.remember.iter() {
            self.require_owner_and_args(&effect.fact);
            let comparison =
                if matches!(effect.change, Change::Count(..)) { Comparison::AtLeast } else { Comparison::Equal };
            if let Some(value) = effect.change.value() {
                self.require_operands(value, comparison);
            }
        }
        let script = effects.script.map_or("", |script| program.scripts.source(script));
        for key in keys_in(script) {
            match key.literal.and_then(|span| parse_key(&script[span], &program.vocabulary).ok()) {
                Some(fact) if key.is_written => self.require_owner_and_args(&fact),
                Some(fact) => self.require_value(&fact, Comparison::Equal),
                None => {}
            }
        }
    }
}
