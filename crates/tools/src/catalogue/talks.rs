//! Works out who can be asked for each rule, and by whom, by following follow-ups and jumps from the events that the game raises.

use std::collections::HashMap;

use quipwright_content::map::{Role, SourceMap, Space};
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Argument, Builtin, Expr, Owner, events_in};
use quipwright_program::{Ask, Effects, FollowUp, Program, Rule, RuleId, Step, Target};

use super::audition::Audition;
use super::fixed::is_player;
use super::people::{NARRATOR, PLAYER, People};
use crate::rules::{effects_of, is_conversation, is_node, lines_in_deck};

/// Who takes part in the queries that lead to a rule or an event.
#[derive(Clone, Default)]
pub(crate) struct Talk {
    pub(crate) asked: People,
    pub(crate) from: People,
    /// The game picks who is `from`, so that set is only all who could be.
    pub(crate) is_from_unknown: bool,
}

impl Talk {
    /// Returns whether that changed it.
    pub(super) fn add(&mut self, other: &Self) -> bool {
        let is_now_unknown = other.is_from_unknown && !self.is_from_unknown;
        self.is_from_unknown |= is_now_unknown;
        self.asked.add(&other.asked) | self.from.add(&other.from) | is_now_unknown
    }
}

/// The queries that follow-ups make with one event.
#[derive(Clone, Default)]
struct Raised {
    talk: Talk,
    /// It can also be put to a character that is not declared.
    reaches_strangers: bool,
}

/// The search, and its result.
pub(super) struct Talks<'a> {
    program: &'a Program,
    /// The dialogue for each event.
    answerers: NameMap<Vec<&'a Rule>>,
    everyone: People,
    players: People,
    /// By rule: those that its `who` covers, and those of them who can win with it.
    covered: Vec<People>,
    able: Vec<People>,
    of_rules: Vec<Talk>,
    of_events: NameMap<Raised>,
    /// The events that are taken to come from follow-ups alone.
    inner_events: NameMap<()>,
    /// The rules whose talk has grown, and has yet to be passed on.
    open: Vec<RuleId>,
}

/// The events that follow-ups and jumps raise, and that nothing else is known to.
fn inner_events(program: &Program, map: &SourceMap) -> NameMap<()> {
    let mut events = NameMap::default();
    for rule in program.rules.iter() {
        let followed_up = effects_of(rule, program).flat_map(|effects| &effects.then).map(|then| &then.on);
        let jumps = rule.steps.iter().filter_map(Step::as_jump).filter(|jump| matches!(jump.to, Target::Best));
        events.extend(followed_up.chain(jumps.map(|jump| &jump.name)).map(|event| (event.clone(), ())));
    }
    let is_other_use =
        |role: Role| role.space() == Space::Events && ![Role::Answered, Role::FollowedUp].contains(&role);
    let named = map.uses.iter().filter(|used| is_other_use(used.role)).map(|used| used.name.clone());
    let reactions = program.rules.iter().flat_map(|rule| &rule.reaction);
    let suggested = reactions.flat_map(|reaction| &reaction.suggest).map(|prospect| prospect.event.clone());
    for event in named.chain(suggested).chain(program.scripts.sources().flat_map(events_in).map(Name::from)) {
        events.remove(&event);
    }
    events
}

impl<'a> Talks<'a> {
    pub(super) fn find(program: &'a Program, map: &SourceMap, audition: &mut Audition<'a>) -> Self {
        let mut answerers = NameMap::<Vec<_>>::default();
        for rule in program.rules.iter().filter(|rule| rule.is_dialogue()) {
            for event in &rule.on {
                answerers.entry(event.clone()).or_default().push(rule);
            }
        }
        let mut shared = HashMap::<&[Name], People>::new();
        let mut cover = |who| shared.entry(who).or_insert_with(|| People::covered_by(who, program)).clone();
        let covered: Vec<_> = program.rules.iter().map(|rule| cover(&rule.who)).collect();
        let mut talks = Self {
            program,
            answerers,
            everyone: cover(&[]),
            players: program
                .vocabulary
                .characters
                .iter()
                .filter(|name| is_player(name, program))
                .map(Name::as_str)
                .collect(),
            able: program.rules.iter().zip(&covered).map(|(rule, all)| audition.winners(rule, all)).collect(),
            of_rules: vec![Talk::default(); covered.len()],
            covered,
            of_events: NameMap::default(),
            inner_events: inner_events(program, map),
            open: Vec::new(),
        };
        for rule in program.rules.iter().filter(|rule| !rule.is_only_jumped_to()) {
            let is_inner = |event: &Name| talks.inner_events.contains_key(event);
            if !rule.is_dialogue() || rule.on.is_empty() || !rule.on.iter().all(is_inner) {
                talks.ask_as_the_game(rule);
            }
        }
        talks.settle();
        // A rule that no follow-up can come to shows that the game raises its event too.
        for rule in program.rules.iter() {
            if talks.of(rule).asked.is_empty() && !rule.on.iter().any(|event| talks.is_put_to(event, rule)) {
                for event in &rule.on {
                    talks.hand_to_the_game(event);
                }
                talks.settle();
            }
        }
        talks
    }

    pub(super) fn of(&self, rule: &Rule) -> &Talk {
        &self.of_rules[rule.number.index()]
    }

    /// The events that the game is taken not to raise. There are none to speak of if that has left no speaker out.
    pub(super) fn assumed_inner_events(&self) -> Vec<Name> {
        // Those of Yarn's line groups are no writer's.
        let rules = || self.program.rules.iter().filter(|rule| !is_node(rule, self.program));
        let is_inner = |event: &&Name| self.inner_events.contains_key(*event);
        let is_narrowed = |rule: &Rule| !self.of(rule).asked.includes(&self.able[rule.number.index()]);
        if !rules().any(|rule| rule.on.iter().any(|event| is_inner(&event)) && is_narrowed(rule)) {
            return Vec::new();
        }
        let (events, mut seen) = (rules().flat_map(|rule| &rule.on).filter(is_inner), NameMap::default());
        events.filter(|event| seen.insert((*event).clone(), ()).is_none()).cloned().collect()
    }

    /// Who speaks a step of a rule.
    pub(super) fn speakers(&self, who: &Owner, talk: &Talk) -> People {
        let vocabulary = &self.program.vocabulary;
        match who {
            Owner::Speaker | Owner::World => talk.asked.clone(),
            Owner::Character(name) => People::one(vocabulary.as_declared(name).as_str()),
            Owner::NamedBy(fact) => match vocabulary.builtin(&fact.name) {
                Some(Builtin::From) => talk.from.clone(),
                Some(Builtin::Who) => talk.asked.clone(),
                _ => self.everyone.clone(),
            },
        }
    }

    fn is_declared(&self, name: &str) -> bool {
        self.program.vocabulary.character_index(&name.into()).is_some()
    }

    /// All but one who is sure to be among `these`.
    fn others_than(&self, these: &People) -> People {
        match these.only().filter(|name| self.is_declared(name)) {
            Some(own) => self.everyone.filtered(|name| name != own),
            None => self.everyone.clone(),
        }
    }

    fn hand_to_the_game(&mut self, event: &Name) {
        if self.inner_events.remove(event).is_some() {
            for rule in self.answerers.get(event).cloned().unwrap_or_default() {
                self.ask_as_the_game(rule);
            }
        }
    }

    fn ask_as_the_game(&mut self, rule: &Rule) {
        // A node that is known only by its title is a scene, which a game starts with nobody asked.
        let is_scene = is_node(rule, self.program) && rule.who.is_empty() && rule.on.len() == 1;
        let asked = if is_scene { People::one(NARRATOR) } else { self.able[rule.number.index()].clone() };
        let (from, is_from_unknown) = if !is_conversation(rule) {
            (self.everyone.clone(), true)
        } else if self.players.is_empty() {
            let others = self.everyone.filtered(|name| self.is_declared(name) && !asked.contains(name));
            let others = if rule.menus().next().is_some() { others } else { self.others_than(&asked) };
            (if others.is_empty() { People::one(PLAYER) } else { others }, true)
        } else {
            (self.players.clone(), false)
        };
        self.lead_to(rule.number, &Talk { asked, from, is_from_unknown });
    }

    fn lead_to(&mut self, rule: RuleId, talk: &Talk) {
        if !talk.asked.is_empty() && self.of_rules[rule.index()].add(talk) {
            self.open.push(rule);
        }
    }

    /// Those among `candidates` whom an event is put to.
    fn addressed(&self, raised: &Raised, rule: &Rule, candidates: &People) -> People {
        let is_stranger = |name: &str| !self.is_declared(name);
        let mut found = candidates
            .filtered(|name| raised.talk.asked.contains(name) || (raised.reaches_strangers && is_stranger(name)));
        if rule.who.is_empty() {
            found.add(&raised.talk.asked.filtered(|name| !self.everyone.contains(name)));
        }
        found
    }

    fn is_put_to(&self, event: &Name, rule: &Rule) -> bool {
        let covered = &self.covered[rule.number.index()];
        self.of_events.get(event).is_some_and(|raised| !self.addressed(raised, rule, covered).is_empty())
    }

    fn raise(&mut self, event: &Name, talk: &Talk, reaches_strangers: bool) {
        let raised = self.of_events.entry(event.clone()).or_default();
        let is_wider = reaches_strangers && !raised.reaches_strangers;
        raised.reaches_strangers |= is_wider;
        if raised.talk.add(talk) || is_wider {
            let raised = raised.clone();
            for rule in self.answerers.get(event).cloned().unwrap_or_default() {
                let asked = self.addressed(&raised, rule, &self.able[rule.number.index()]);
                self.lead_to(rule.number, &Talk { asked, ..raised.talk.clone() });
            }
        }
    }

    /// `own` is the talk as whoever raises it sees it, and `issuers` are who is `from` to another who answers.
    fn follow_up(&mut self, then: &FollowUp, own: &Talk, whole: &Talk, issuers: &People) {
        let vocabulary = &self.program.vocabulary;
        let to_another = |asked| Talk { asked, from: issuers.clone(), is_from_unknown: false };
        let is_known = |who: &Owner| match who {
            Owner::NamedBy(fact) => match vocabulary.builtin(&fact.name) {
                Some(Builtin::From) => !whole.is_from_unknown,
                builtin => builtin.is_some(),
            },
            _ => true,
        };
        let is_self = |who: &Owner| match who {
            Owner::NamedBy(fact) => vocabulary.builtin(&fact.name) == Some(Builtin::Who),
            _ => matches!(who, Owner::Speaker),
        };
        let (mut talk, reaches_strangers) = match &then.ask {
            Ask::One(who) if is_self(who) => (own.clone(), false),
            Ask::One(who) => (to_another(self.speakers(who, whole)), !is_known(who)),
            Ask::Anyone | Ask::Everyone => (to_another(self.others_than(&own.asked)), true),
        };
        // A follow-up that names the one who raises it is one to oneself.
        if talk.asked.only().is_some_and(|name| own.asked.contains(name)) {
            talk.add(&Talk { asked: People::default(), ..own.clone() });
        }
        if let Some((_, from)) =
            then.facts.iter().find(|(fact, _)| vocabulary.builtin(&fact.name) == Some(Builtin::From))
        {
            let is_kept = matches!(from, Argument::Value(value)
                if matches!(value.source(), Expr::Fact(fact) if vocabulary.builtin(&fact.name) == Some(Builtin::From)));
            (talk.from, talk.is_from_unknown) =
                if is_kept { (whole.from.clone(), whole.is_from_unknown) } else { (self.everyone.clone(), true) };
        }
        self.raise(&then.on, &talk, reaches_strangers);
    }

    /// Passes a rule's talk on to all that follows it.
    fn pass_on(&mut self, rule: &'a Rule) {
        let (program, whole) = (self.program, self.of(rule).clone());
        let effects_in = |deck| lines_in_deck(deck, program).map(|line| &line.options().effects);
        let follow = |talks: &mut Self, effects: &Effects, raisers: &People, issuers: &People| {
            for then in &effects.then {
                talks.follow_up(then, &Talk { asked: raisers.clone(), ..whole.clone() }, &whole, issuers);
            }
        };
        for effects in rule.lead_in().into_iter().flat_map(effects_in).chain([&rule.effects]) {
            follow(self, effects, &whole.asked, &whole.asked);
        }
        for step in &rule.steps {
            match step {
                Step::Say(say) => {
                    let speakers = self.speakers(&say.who, &whole);
                    for effects in effects_in(say.deck) {
                        follow(self, effects, &speakers, &speakers);
                    }
                }
                Step::Choices(menu) => {
                    for effects in effects_in(menu.deck) {
                        follow(self, effects, &whole.asked, &whole.from);
                    }
                }
                Step::Goto(jump) | Step::Call(jump) => match jump.to {
                    Target::Label(_) => {}
                    Target::Best => self.raise(&jump.name, &whole, false),
                    Target::Rule(target) => {
                        let own = program.own_speaker(&program.rules[target]);
                        let asked = own.map_or(whole.asked.clone(), |name| People::one(name.as_str()));
                        self.lead_to(target, &Talk { asked, ..whole.clone() });
                    }
                },
                _ => {}
            }
        }
    }

    fn settle(&mut self) {
        while let Some(rule) = self.open.pop() {
            self.pass_on(&self.program.rules[rule]);
        }
    }
}
