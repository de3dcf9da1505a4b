//! Reads the keys of a rule that act on a mind, and those that only a feeling or a norm has.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value, did_you_mean};
use quipwright_lang::{Comparison, Condition, Expr, FactRef, Owner, Score, is_word};
use quipwright_program::mind::{Feel, Prospect, Reaction, Stirring};
use quipwright_program::{Passing, RuleId, Term, Topic};

use super::Reader;
use super::fields::Fields;
use super::outline::{Item, List};
use super::state::Check;
use crate::forms::{Form, Key, keys};
use crate::map::{Role, Space};
use crate::yaml::{Node, Shape};

const MIND_EFFECT_KEYS: [Key; 8] = [
    keys::FEEL,
    keys::TOWARD,
    keys::TRAUMA,
    keys::ATTITUDE,
    keys::APPRAISE,
    keys::RECALL,
    keys::HABITUATES,
    keys::MEANS,
];
/// The kinds of event that happen inside one character's mind.
const INNER_KINDS: [&str; 7] = ["rewarded", "reassessed", "appraised", "felt", "met", "unmet", "progress"];

/// Which key an event that may come next is listed under.
#[derive(Clone, Copy, PartialEq)]
enum ProspectKind {
    /// Under `expect`: another character should do it.
    Expected,
    /// Under `suggest`: this character might do it.
    Suggested,
}

impl Reader {
    fn read_feel(&mut self, map: Option<Node<'_>>) -> Feel {
        if let Some((node, text)) = map.and_then(|node| Some((node, node.plain()?))) {
            let (emotion, amount) = text.split_once(' ').unwrap_or((text, "5"));
            self.report
                .error("wrong-shape", node.place(), "`feel` should be a map of emotions and amounts, but this is text")
                .hint(format!("write `{{{emotion}: {amount}}}`"));
            return Feel::default();
        }
        let pairs = self.read_pairs(map, "`feel`").into_iter();
        let mut feel = Vec::new();
        for (key, node) in pairs {
            if let Some((emotion, amount)) =
                self.read_emotion_name(key).zip(self.read_amount(node, "an amount of emotion"))
            {
                self.check_increment(&Name::from(key.text().unwrap_or_default()), &amount, node);
                feel.push((emotion, amount.into()));
            }
        }
        feel.into()
    }

    fn read_attitude(&mut self, node: Node<'_>) -> Option<Expr> {
        let amount = self.read_amount(node, "`attitude`")?;
        self.check_increment(&Name::from("attitude"), &amount, node);
        Some(amount)
    }

    /// Reads the keys that act on a mind, such as `feel`. Returns `None` if there are none.
    pub(super) fn read_mind_effects(&mut self, fields: &Fields<'_>) -> Option<Box<Stirring>> {
        let first = fields.first_of(&MIND_EFFECT_KEYS)?;
        let get = |key| fields.get_if_allowed(key);
        if self.contents.minds.is_none() && get(keys::FEEL).is_none() && !self.files.is_incomplete() {
            fields.refuse(
                first,
                "acts on minds, and these rules have none; add `use: occ`, or some `feelings`",
                &mut self.report,
            );
        }
        for (key, needed) in
            [(keys::TOWARD, &[keys::FEEL, keys::ATTITUDE][..]), (keys::TRAUMA, &[keys::FEEL, keys::APPRAISE])]
        {
            if get(key).is_some() && needed.iter().all(|needed| get(*needed).is_none()) {
                fields.refuse(key, "is about what is felt, and there is no `feel` here", &mut self.report);
            }
        }
        Some(Box::new(Stirring {
            feel: self.read_feel(get(keys::FEEL)),
            toward: get(keys::TOWARD).and_then(|node| self.read_known_character_ref(node, "`toward`")),
            trauma: get(keys::TRAUMA).and_then(|node| node.expect_chance("`trauma`", &mut self.report)).unwrap_or(0.0),
            attitude: get(keys::ATTITUDE).and_then(|node| self.read_attitude(node)).map(Compiled::from),
            appraise: self.read_appraisal(get(keys::APPRAISE)),
            recall: get(keys::RECALL).map(|node| self.read_recall(node)).unwrap_or_default(),
            ignores_habit: get(keys::HABITUATES).and_then(|node| node.expect_flag("`habituates`", &mut self.report))
                == Some(false),
            means: get(keys::MEANS).and_then(|node| self.read_means(node)),
        }))
    }

    fn read_appraisal(&mut self, map: Option<Node<'_>>) -> Passing {
        for (key, _) in map.into_iter().flat_map(Node::pairs) {
            let Some(name) = key.text().filter(|text| is_word(text)).map(|text| self.intern(text)) else { continue };
            if self.emotion_id(name.as_str()).is_some() {
                self.report
                    .error("conflict", key.place(), format!("`{name}` is an emotion, and not what an event means"))
                    .advise("put it under `feel`");
            }
            self.deferred.add(Check::AppraisedFact, &name, key.place(), &self.report);
        }
        self.read_passed_facts(map)
    }

    /// As [`Self::read_character_ref`], but a word that names no declared character is more likely a typo than a thing.
    pub(super) fn read_known_character_ref(&mut self, node: Node<'_>, what: &str) -> Option<Owner> {
        let findings = self.report.count();
        let owner = self.read_character_ref(node, what)?;
        if let (Owner::Character(name), Shape::Plain) = (&owner, node.shape())
            && self.contents.vocabulary.character_index(name).is_none()
            && self.report.count() == findings
        {
            let hint = did_you_mean(name.as_str(), ["from", "self", "to"]).unwrap_or_else(|| {
                format!("for a fact, write `${name}`; for a thing of that name, write `\"{name}\"`")
            });
            self.report
                .warning("unknown-character", node.place(), format!("no declared character is called `{name}`"))
                .hint(hint);
        }
        Some(owner)
    }

    fn read_recalled_event(&mut self, node: Node<'_>) -> Option<Name> {
        let event = self.read_name_as(Role::Named(Space::Events), node, "an event")?;
        if self.emotion_id(event.as_str()).is_some() {
            self.report.error(
                "conflict",
                node.place(),
                format!("`{event}` is an emotion, and `recall` takes the event that caused it"),
            );
        } else {
            self.deferred.add(Check::AnsweredEvent, &event, node.place(), &self.report);
            self.deferred.add(Check::SentEvent, &event, node.place(), &self.report);
        }
        Some(event)
    }

    /// `bite`, a list of such, or `{bite: 60%}`.
    fn read_recall(&mut self, node: Node<'_>) -> Box<[(Name, f64)]> {
        if node.shape() != Shape::Map {
            return node.items().filter_map(|event| Some((self.read_recalled_event(event)?, 1.0))).collect();
        }
        let pairs = self.read_pairs(Some(node), "`recall`").into_iter();
        pairs
            .filter_map(|(event, share)| {
                self.read_recalled_event(event).zip(share.expect_chance("a share", &mut self.report))
            })
            .collect()
    }

    /// `insult`, or `{insult: {harshness: 3}}`.
    fn read_means(&mut self, node: Node<'_>) -> Option<(Name, Passing)> {
        let (event, facts) = node.only_pair().map_or((node, None), |(event, facts)| (event, Some(facts)));
        let name = self.read_raised_topic(event)?.name;
        self.deferred.add(Check::SentEvent, &name, event.place(), &self.report);
        for (key, _) in facts.into_iter().flat_map(Node::pairs) {
            if let Some(fact) = key.text().and_then(|text| text.strip_prefix("believed.")) {
                self.report
                    .error(
                        "conflict",
                        key.place(),
                        "a line passes a fact, and it is for those who hear it to believe it",
                    )
                    .hint(format!(
                        "pass `{}` itself, with whose it is before a `->`",
                        fact.split('(').next().unwrap_or(fact)
                    ));
            }
            if let Some(text) = key.text().filter(|text| is_word(text)) {
                self.deferred.add(Check::MeantFact, &Name::from(text), key.place(), &self.report);
            }
        }
        Some((name, self.read_passed_facts(facts)))
    }

    fn read_topic(&mut self, node: Node<'_>) -> Option<Topic> {
        self.mark_node(Role::Named(Space::Events), node);
        node.expect_name("an event", &mut self.report).map(|text| self.intern_topic(text))
    }

    pub(super) fn intern_topic(&mut self, text: &str) -> Topic {
        // A topic refers to the event's kinds, which are the parts of its name before a dot.
        for (at, _) in text.match_indices('.').take(2) {
            self.intern(&text[..at]);
        }
        Topic::new(self.intern(text), &self.contents.vocabulary.names)
    }

    fn read_raised_topic(&mut self, node: Node<'_>) -> Option<Topic> {
        let topic = self.read_topic(node)?;
        self.events.add_all(topic.names());
        Some(topic)
    }

    /// Notes the events that an expectation of this kind ends in.
    pub(super) fn add_expectation_events(&mut self, kind: &Name) {
        for verb in ["met", "unmet"] {
            let whole = format!("{verb}.{kind}.");
            for (end, _) in whole.match_indices('.') {
                let outcome = self.intern(&whole[..end]);
                self.events.add(outcome);
            }
        }
    }

    /// Who a feeling or a norm is for. With no `as` it is all but the doer, or with `expect` the doer alone.
    pub(super) fn read_event_part(&mut self, item: &Item<'_>, fields: &Fields<'_>) -> Option<Term> {
        if !matches!(item.list, List::Feelings | List::Norms) {
            return None;
        }
        let terms = &self.contents.minds.as_ref()?.terms;
        let text = |name: &Name| Expr::Constant(Value::Text(name.clone()));
        let (fact, [doer, target, witness]) =
            (FactRef::plain(terms.part.clone()), [&terms.doer, &terms.target, &terms.witness].map(text));
        let expects = fields.get(keys::EXPECT).is_some();
        let options = [("doer", &doer), ("target", &target), ("witness", &witness)];
        let parts = fields.get(keys::AS).into_iter().flat_map(Node::items);
        let parts: Vec<_> = parts.filter_map(|part| part.expect_one_of("`as`", &options, &mut self.report)).collect();
        let is_doer = |part: &&Expr| part.constant() == doer.constant();
        if expects && !parts.iter().all(is_doer) {
            fields.refuse(
                keys::EXPECT,
                "is for the doer of an event alone; make it a rule of its own, with `as: doer`",
                &mut self.report,
            );
        }
        let is_inner = |event: Node<'_>| {
            event
                .text()
                .and_then(|text| text.split('.').next())
                .is_some_and(|kind| INNER_KINDS.iter().any(|inner| inner.eq_ignore_ascii_case(kind)))
        };
        let has_target = parts.iter().any(|part| part.constant() == target.constant());
        if (expects || !(parts.is_empty() || has_target))
            && fields.get(keys::ON).is_some_and(|on| on.items().all(is_inner))
        {
            let because = "cannot apply: a character is only ever the target of an event that happens inside it";
            fields.refuse(if expects { keys::EXPECT } else { keys::AS }, because, &mut self.report);
        }
        Some(if parts.is_empty() {
            let comparison = if expects { Comparison::Equal } else { Comparison::NotEqual };
            self.new_term(Condition::Compare(fact, comparison, doer.clone()), Some(Score::default()))
        } else {
            self.new_term(Condition::OneOf(fact, parts.into_iter().cloned().collect()), None)
        })
    }

    pub(super) fn read_reaction(&mut self, item: &Item<'_>, fields: &Fields<'_>) -> Option<Box<Reaction>> {
        if item.list == List::Rules {
            if let Some(key) = fields.first_of(&keys::REACTION_ONLY) {
                let because = if key == keys::EACH {
                    "is for feelings and norms, since only one line answers; write `any`"
                } else {
                    "is for a rule under `feelings` or `norms`"
                };
                fields.refuse(key, because, &mut self.report);
            }
            return None;
        }
        let because = "is for a rule under `rules`; from a feeling or a norm, reach that with `suggest` or `then`";
        if let Some(key) = fields.first_of(&keys::SPEECH_ONLY) {
            fields.refuse(key, because, &mut self.report);
        }
        if fields.get(keys::ON).is_none() && item.list != List::Triggers {
            self.report.error(
                "missing-key",
                item.body.place(),
                "a feeling or a norm needs `on`, the event that it is about",
            );
        }
        if let Some(owner) = item.of_trait {
            self.traits.add_rule(RuleId::new(self.contents.rules.len()), owner, item.body.place());
        }
        Some(Box::new(Reaction {
            is_task: false,
            influence: None,
            is_norm: item.list == List::Norms,
            group: fields.get(keys::GROUP).and_then(|node| self.read_name(node, "`group`")),
            expect: self.read_prospects(fields.get(keys::EXPECT), ProspectKind::Expected),
            suggest: self.read_prospects(fields.get(keys::SUGGEST), ProspectKind::Suggested),
        }))
    }

    /// A map of events, or for suggestions with nothing more to say, a name or a list of them.
    fn read_prospects(&mut self, node: Option<Node<'_>>, kind: ProspectKind) -> Box<[Prospect]> {
        let pairs = match node.filter(|node| node.shape() != Shape::Map && kind == ProspectKind::Suggested) {
            Some(list) => list.items().map(|event| (event, None)).collect(),
            None => self
                .read_pairs(node, "`expect`")
                .into_iter()
                .map(|(event, body)| (event, Some(body)))
                .collect::<Vec<_>>(),
        };
        pairs.into_iter().filter_map(|(event, body)| self.read_prospect(event, body, kind)).collect()
    }

    fn read_prospect(&mut self, key: Node<'_>, body: Option<Node<'_>>, kind: ProspectKind) -> Option<Prospect> {
        let event = match kind {
            ProspectKind::Expected => self.read_topic(key)?,
            ProspectKind::Suggested => self.read_raised_topic(key)?,
        };
        let mut prospect = Prospect {
            event,
            when: None,
            feel: Feel::default(),
            social: None,
            other: None,
            time: 0,
            facts: Passing::default(),
        };
        let Some(body) = body else { return Some(prospect) };
        let (what, keys, other, time) = match kind {
            ProspectKind::Expected => ("an expectation", Form::Expectation.keys(), keys::OF, keys::TIMEOUT),
            ProspectKind::Suggested => ("a suggestion", Form::Suggestion.keys(), keys::TO, keys::AFTER),
        };
        let errors = self.report.errors();
        let fields = Fields::read(body, what, keys, &mut self.report)?;
        prospect.when = fields.get(keys::WHEN).map(|when| self.read_condition(when).into());
        prospect.feel = self.read_feel(fields.get(keys::FEEL));
        prospect.social =
            fields.get(keys::ATTITUDE).and_then(|node| self.read_amount(node, "`attitude`")).map(Compiled::from);
        prospect.other = fields.get(other).and_then(|node| self.read_known_character_ref(node, other.quoted));
        prospect.time = fields.duration(time, &mut self.report).unwrap_or(0);
        if kind == ProspectKind::Suggested {
            prospect.facts = self.read_passed_facts(fields.get(keys::FACTS));
        } else if prospect.time > 0 {
            self.add_expectation_events(&prospect.event.kind);
        } else if self.report.errors() == errors {
            let place = fields.get(keys::TIMEOUT).unwrap_or(key).place();
            self.report.error(
                "missing-key",
                place,
                "an expectation needs a deadline above zero, such as `timeout: 5s`",
            );
        }
        Some(prospect)
    }
}
