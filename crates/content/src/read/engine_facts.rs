//! Declares the facts that the engine itself keeps, works out or calls when the rules have minds.

use quipwright_lang::facts::{FactType, Name};
use quipwright_lang::{Vocabulary, limits};
use quipwright_program::Contents;
use quipwright_program::mind::{BeliefPart, Purpose, Recall, Stock, Terms};

use super::outline::Section;
use super::state::DeclaredNames;
use super::variables::count_variables;
use crate::forms::keys;
use crate::report::Report;
use crate::yaml::Node;

const MEMORY_FACTS: [(&str, Recall); 6] = [
    ("remembers", Recall::Count),
    ("memory.feeling", Recall::Feeling),
    ("memory.emotion", Recall::Emotion),
    ("memory.age", Recall::Age),
    ("memory.doer", Recall::Doer),
    ("memory.detail", Recall::Detail),
];

const BELIEF_PARTS: [(&str, BeliefPart); 6] = [
    ("belief.value", BeliefPart::Value),
    ("belief.topic", BeliefPart::Topic),
    ("belief.about", BeliefPart::About),
    ("belief.age", BeliefPart::Age),
    ("belief.name", BeliefPart::Name),
    ("belief.held_by", BeliefPart::HeldBy),
];

const HISTORY_FACTS: [(&str, Recall); 3] =
    [("history.count", Recall::Count), ("history.turns", Recall::Turns), ("history.age", Recall::Age)];

/// Declares the facts that the engine knows by name, and checks the `args` of those that are formulas.
pub(super) fn declare_terms(terms: &Terms, contents: &mut Contents, declared: &DeclaredNames, report: &mut Report) {
    contents.set_purpose(&terms.expecting, Purpose::Expectation);
    for switch in terms.switches.iter().flatten() {
        contents.set_purpose(switch, Purpose::Switch);
    }
    // The formulas that packs define and the engine calls, each with how many arguments it is given.
    let flags = [
        (&terms.perceives, 0),
        (&terms.takes_long_view, 2),
        (&terms.bars_needs, 0),
        (&terms.drops, 0),
        (&terms.gives_up, 0),
        (&terms.retries, 0),
    ];
    let numbers = [
        (&terms.felt_intensity, 5),
        (&terms.novelty, 1),
        (&terms.worth, 2),
        (&terms.urge, 4),
        (&terms.importance, 3),
        (&terms.weight_of_evidence, 0),
        (&terms.urgency, 3),
        (&terms.precedence, 0),
        (&terms.odds_of_move, 3),
        (&terms.first_impression, 1),
        (&terms.affinity, 1),
        (&terms.leaf, 2),
        (&terms.gamble, 2),
        (&terms.score, 2),
        (&terms.step_worth, 3),
        (&terms.gap, 2),
        (&terms.fit, 2),
        (&terms.learn, 2),
        (&terms.reliability, 1),
        (&terms.likelihood, 3),
        (&terms.volition, 1),
        (&terms.contentment, 2),
        (&terms.mean_reward, 2),
        (&terms.reinforce, 4),
        (&terms.next_baseline, 2),
        (&terms.whole_quality, 2),
        (&terms.prospect, 2),
        (&terms.hardship, 2),
    ];
    let typed = flags.map(|flag| (flag, FactType::Flag)).into_iter().chain(numbers.map(|own| (own, FactType::Number)));
    for ((formula, count), holds) in typed {
        let Some(place) = declared.place(formula) else { continue };
        let declaration = contents.vocabulary.declaration_mut(formula);
        declaration.holds = holds;
        if declaration.arguments.as_ref().map_or(0, |given| *given.start()) != count {
            let hint = "`quip pack NAME` shows them, for `mind`, `beliefs`, `plans`, `learning` and `quality`";
            report.error("wrong-arguments", place, format!("the engine gives `{formula}` {count} `args`")).advise(hint);
        }
    }
}

/// The name of the fact in which a character keeps what it believes of this one, if beliefs about it are kept.
pub(super) fn belief_about(fact: &Name, vocabulary: &Vocabulary) -> Option<Name> {
    let is_kept = vocabulary.declaration(fact)?.heeds_overlays;
    if is_kept { Some(vocabulary.names.resolve(&format!("believed.{fact}"))) } else { None }
}

/// Declares `believed.x` for each hidden fact `x`, then `believed.believed.x`, and so on to a limit.
pub(super) fn declare_beliefs(Contents { vocabulary, minds, purposes, .. }: &mut Contents) {
    let Some(minds) = minds else { return };
    let hidden: Vec<_> = vocabulary.facts.iter().filter(|(_, fact)| fact.heeds_overlays).cloned().collect();
    for (mut name, fact) in hidden {
        minds.hidden.insert(name.clone(), ());
        let mut arguments = fact.arguments.map_or(0, |count| *count.start()) + usize::from(!name.is_world_fact());
        for level in 0..limits::BELIEF_DEPTH {
            let belief = vocabulary.names.intern(&format!("believed.{name}"));
            minds.beliefs.insert(name.clone(), belief.clone());
            if level == 0 {
                minds.topics.insert(belief.clone(), name.clone());
                purposes.set(&belief, Purpose::Belief, vocabulary);
            }
            vocabulary.declaration_mut(&name).heeds_overlays = true;
            let declaration = vocabulary.declaration_mut(&belief);
            (declaration.holds, declaration.arguments) = (fact.holds.clone(), Some(arguments..=limits::FACT_ARGUMENTS));
            (name, arguments) = (belief, arguments + 1);
        }
    }
}

/// Marks the facts that have a belief among their `args`. One that has nothing else also takes a topic and whom it is about,
/// as in `belief.source(stole, bob)`.
pub(super) fn declare_evidence(contents: &mut Contents, facts: &Section<'_>) {
    for (text, _, body) in facts.named() {
        let args = || body.verbatim(keys::ARGS).into_iter().flat_map(Node::items).flat_map(Node::pairs);
        let name = contents.vocabulary.names.resolve(text);
        if contents.vocabulary.declaration(&name).is_none() || !args().any(|(_, kind)| kind.is_word("belief")) {
            continue;
        }
        let purpose = match BELIEF_PARTS.iter().find(|(own, _)| *own == name.folded()) {
            Some((_, part)) => Purpose::OfBelief(*part),
            None if body.verbatim(keys::ARGS).map(count_variables) == Some(1) => Purpose::Evidence,
            None => Purpose::AboutBelief,
        };
        contents.set_purpose(&name, purpose);
        if purpose != Purpose::AboutBelief {
            contents.vocabulary.declaration_mut(&name).arguments = Some(1..=limits::FACT_ARGUMENTS);
        }
        if let (Purpose::Evidence, Some(minds)) = (purpose, &mut contents.minds) {
            minds.evidence.push(name);
        }
    }
}

/// Declares the facts that ask about a character's memory.
pub(super) fn declare_memory_facts(contents: &mut Contents) {
    for (text, question) in MEMORY_FACTS {
        let name = contents.vocabulary.names.intern(text);
        contents.set_purpose(&name, Purpose::Memory(question));
        contents.vocabulary.declaration_mut(&name).arguments = Some(1..=limits::FACT_ARGUMENTS);
    }
}

/// Marks the facts about history and quality of life as ones that the engine works out, where a pack declares them.
pub(super) fn mark_computed_facts(contents: &mut Contents, declared: &DeclaredNames) {
    let mut facts = Vec::from(HISTORY_FACTS.map(|(text, question)| (text, Purpose::History(question), 1..=4)));
    if declared.has_quality() {
        facts.push(("quality", Purpose::Stock(Stock::Quality), 0..=0));
        facts.push(("might", Purpose::Stock(Stock::Might), 0..=0));
    }
    for (text, purpose, arguments) in facts {
        let name = contents.vocabulary.names.intern(text);
        if declared.contains(&name) {
            contents.set_purpose(&name, purpose);
            contents.vocabulary.declaration_mut(&name).arguments = Some(arguments);
        }
    }
}
