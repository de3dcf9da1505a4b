//! Finds the rules with `commit: at_end` that cannot wait for the end of their conversation, because something that
//! follows in it depends on their effects.

use quipwright_lang::facts::Name;
use quipwright_lang::{Argument, Piece, Template};
use quipwright_program::{Contents, Cooldown, DeckId, Effects, Per, Rule, RuleId, Step, Target};

use crate::read::{FastMap, FastSet, Reads};

/// Something that a conversation can go on to.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Sequel {
    /// The rules for this event, or with none, those for any.
    Event(Option<Name>),
    Rule(RuleId),
}

/// The facts that some steps read or write, and where they can lead.
struct Uses<'a> {
    contents: &'a Contents,
    reads: Reads<'a>,
    sequels: FastSet<Sequel>,
    decks: FastSet<DeckId>,
}

pub fn analyse_commits(contents: &mut Contents) {
    let late = || contents.rules.iter().filter(|rule| rule.commits_at_end);
    if late().next().is_none() {
        return;
    }
    let mut by_event = FastMap::<Option<Name>, Vec<&Rule>>::default();
    for rule in contents.rules.iter().filter(|rule| rule.is_dialogue() && !rule.is_only_jumped_to()) {
        for event in rule.on.iter().cloned().map(Some).chain(rule.on.is_empty().then_some(None)) {
            by_event.entry(event).or_default().push(rule);
        }
    }
    let uses_of = |sequel: &Sequel| {
        let mut uses = Uses::new(contents);
        match sequel {
            Sequel::Rule(rule) => uses.add_rule(&contents.rules[*rule]),
            Sequel::Event(event) => by_event.get(event).into_iter().flatten().for_each(|rule| uses.add_rule(rule)),
        }
        uses
    };
    let mut known = FastMap::default();
    let is_needed_later = |rule: &&Rule| {
        let (mut whole, mut afterwards) = (Uses::new(contents), Uses::new(contents));
        whole.add_rule(rule);
        afterwards.add_steps(&rule.steps[rule.steps.iter().position(Step::is_own_menu).unwrap_or(rule.steps.len())..]);
        let mut open: Vec<_> = whole.sequels.iter().cloned().collect();
        let mut is_needed = afterwards.depend_on(rule);
        while !is_needed && let Some(sequel) = open.pop() {
            let uses = known.entry(sequel).or_insert_with_key(uses_of);
            is_needed = uses.depend_on(rule);
            open.extend(uses.sequels.iter().filter(|next| whole.sequels.insert((*next).clone())).cloned());
        }
        is_needed
    };
    for rule in late().filter(is_needed_later).map(|rule| rule.number).collect::<Vec<_>>() {
        contents.rules[rule].commits_when_heard = true;
    }
}

impl<'a> Uses<'a> {
    fn new(contents: &'a Contents) -> Self {
        let reads = Reads::new(&contents.vocabulary);
        Self { contents, reads, sequels: FastSet::default(), decks: FastSet::default() }
    }

    /// What a script or a mind does is not known, so anything may depend on it.
    fn depend_on(&self, Rule { effects, id, .. }: &Rule) -> bool {
        effects.script.is_some()
            || effects.mind_effects.is_some()
            || self.reads.played.contains_key(id)
            || effects.remember.iter().any(|effect| self.reads.may_read(&effect.fact.name, &self.contents.scripts))
    }

    fn add_rule(&mut self, rule: &Rule) {
        self.reads.terms(&rule.when);
        self.reads.terms(&rule.prefer);
        if let Per::ValueOf(fact) = &rule.per {
            self.reads.named(&fact.name, false);
        }
        if let Some(Cooldown::Count(fact, _)) = &rule.cooldown {
            self.reads.named(&fact.name, false);
        }
        if let Some(penalty) = &rule.penalty {
            self.reads.value(penalty);
        }
        for effects in [&rule.effects].into_iter().chain(rule.on_leaving.as_deref()) {
            self.add_effects(effects);
        }
        self.add_steps(&rule.steps);
    }

    fn add_steps(&mut self, steps: &[Step]) {
        for step in steps {
            if let Step::If(fork) = step {
                self.reads.condition(&fork.condition);
            } else if let Some(Target::Rule(rule)) = step.as_jump().map(|jump| jump.to) {
                self.sequels.insert(Sequel::Rule(rule));
            } else if let Some(jump) = step.as_jump().filter(|jump| matches!(jump.to, Target::Best)) {
                self.sequels.insert(Sequel::Event(Some(jump.name.clone())));
            }
            for deck in step.decks() {
                self.add_deck(deck);
            }
        }
    }

    fn add_deck(&mut self, deck: DeckId) {
        if !self.decks.insert(deck) {
            return;
        }
        let deck = &self.contents.decks[deck];
        for line in &deck.lines {
            self.reads.conditions(line.options().when.as_deref());
            self.add_effects(&line.options().effects);
            if let Some(text) = &line.text {
                self.add_text(text);
            }
        }
        for group in deck.groups() {
            self.add_deck(group);
        }
    }

    fn add_text(&mut self, text: &Template) {
        text.each_fact(&mut |fact| self.reads.named(&fact.name, false));
        text.each_piece(&mut |piece| self.reads.is_scripted |= matches!(piece, Piece::Custom(_)));
    }

    /// A write counts too, since the order of two writes matters.
    fn add_effects(&mut self, effects: &Effects) {
        self.reads.is_scripted |= effects.script.is_some();
        for effect in effects.remember.iter() {
            self.reads.named(&effect.fact.name, false);
            if let Some(value) = effect.change.value() {
                self.reads.value(value);
            }
        }
        for command in effects.actions.iter().filter_map(|action| action.command.as_ref()) {
            self.add_text(command);
        }
        let of_actions = effects.actions.iter().flat_map(|action| &action.args).map(|(_, argument)| argument);
        for argument in of_actions.chain(effects.then.iter().flat_map(|then| &then.facts).map(|(_, argument)| argument))
        {
            match argument {
                Argument::Value(value) => self.reads.value(value),
                Argument::Text(text) => self.add_text(text),
            }
        }
        let events = effects.then.iter().flat_map(|then| [Some(then.on.clone()), None]);
        self.sequels.extend(events.map(Sequel::Event));
    }
}
