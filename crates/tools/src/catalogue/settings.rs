//! For each deck of lines: who says them, to whom, in which rule, and after what.

use quipwright_content::map::SourceMap;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Builtin, Condition, Owner, Template, limits};
use quipwright_program::{Ask, DeckId, Line, LineRef, Program, Rule, Say, Step};

use super::audition::Audition;
use super::cues::Cues;
use super::fixed::is_player;
use super::people::{ANYONE, NARRATOR, PLAYER, People};
use super::plain::Phrasing;
use super::talks::{Talk, Talks};
use crate::prover::routes::conditions_around;
use crate::rules::{is_conversation, is_node, with_groups};

/// A speaker's part in a rule.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Part {
    /// The one who was asked.
    Asked,
    From,
    /// The player, who says a choice.
    Chooser,
    /// The short form of a choice, which nobody says.
    Menu,
    /// Someone else. Or not always the same part, as for a shared group.
    #[default]
    Other,
}

impl Part {
    pub(crate) fn is_by_from(self) -> bool {
        matches!(self, Self::From | Self::Chooser | Self::Menu)
    }
}

/// All that the lines of one deck have in common. For a shared group, `rule` is that of its first use.
#[derive(Clone, Default)]
pub(crate) struct Setting<'a> {
    pub(crate) rule: Option<&'a Rule>,
    pub(super) has_other_rules: bool,
    pub(crate) talk: Talk,
    pub(crate) part: Part,
    pub(crate) speakers: People,
    pub(crate) listeners: People,
    /// Which of several listeners it is probably for, to judge by who speaks around it.
    pub(crate) likely_listeners: People,
    /// Lines that can be heard just before.
    pub(crate) before: Vec<LineRef>,
    /// The conditions of the branches that it is in.
    pub(crate) guards: Vec<Condition>,
    /// Which of how many spoken steps it is, in a rule with several.
    pub(super) step: Option<(usize, usize)>,
    pub(crate) is_lead_in: bool,
    pub(crate) group: Option<&'a Name>,
}

fn part_of(who: &Owner, program: &Program) -> Part {
    match who {
        Owner::Speaker => Part::Asked,
        Owner::NamedBy(fact) if program.vocabulary.builtin(&fact.name) == Some(Builtin::From) => Part::From,
        _ => Part::Other,
    }
}

/// The characters that these owners name.
fn named_by<'o>(owners: impl Iterator<Item = &'o Owner>, program: &Program) -> People {
    let names = owners.filter_map(|who| if let Owner::Character(name) = who { Some(name) } else { None });
    names.map(|name| program.vocabulary.as_declared(name).as_str()).collect()
}

/// Those whom a rule names as speakers.
fn speakers_named_in(rule: &Rule, program: &Program) -> People {
    let mut named = named_by(rule.says().map(|say| say.who.source()), program);
    named.add(&rule.says().filter_map(|say| shown_speaker(program.decks[say.deck].lines.first()?)).collect());
    named
}

/// Those whom the follow-ups of a deck's lines name. The rule's own count too, unless the player gets a word in first.
fn addressees_of(deck: DeckId, rule: &Rule, program: &Program) -> People {
    let of_lines = program.decks[deck].lines.iter().map(|line| &line.options().effects);
    let follow_ups = of_lines.chain(rule.menus().next().is_none().then_some(&rule.effects)).flat_map(|own| &own.then);
    named_by(
        follow_ups.filter_map(|then| if let Ask::One(who) = &then.ask { Some(who.source()) } else { None }),
        program,
    )
}

/// The name that a line shows in place of its speaker's, as one of Yarn does for someone who is not declared.
pub(super) fn shown_speaker(line: &Line) -> Option<&str> {
    if let Some(Template::Plain(name)) = &line.options().speaker { Some(name) } else { None }
}

impl Setting<'_> {
    /// Whether `from` is the player, whatever character that is.
    fn is_from_player(&self, program: &Program) -> bool {
        let has_menu = self.rule.is_some_and(|rule| rule.menus().next().is_some());
        let is_players = self.talk.from.iter().all(|name| is_player(&name.into(), program));
        if self.talk.is_from_unknown { has_menu } else { is_players && !self.talk.from.is_empty() }
    }

    pub(crate) fn phrasing<'p>(&self, program: &'p Program) -> Phrasing<'p> {
        let from = match self.part {
            _ if self.is_from_player(program) => "the player",
            part if part.is_by_from() => "the speaker",
            _ => "the other person",
        };
        Phrasing { program, from, who: if self.part == Part::Chooser { "the other person" } else { "the speaker" } }
    }

    /// A shared group has several uses, and so has the `resume` of a group of rules.
    fn add_use(&mut self, other: &Self) {
        if self.rule.is_none() {
            *self = other.clone();
        }
        self.speakers.add(&other.speakers);
        self.listeners.add(&other.listeners);
        if self.likely_listeners != other.likely_listeners {
            self.likely_listeners = People::default();
        }
        self.talk.add(&other.talk);
        if self.part != other.part {
            self.part = Part::Other;
        }
        if self.before != other.before {
            self.before.clear();
        }
        self.has_other_rules |= self.rule.map(|rule| rule.number) != other.rule.map(|rule| rule.number);
    }

    fn find_listeners(&mut self, named: &People) {
        let (talk, is_by_from) = (&self.talk, self.part.is_by_from());
        let is_one_asked = talk.asked.only().is_some_and(|name| ![ANYONE, NARRATOR].contains(&name));
        let is_asked_known = is_one_asked || self.rule.is_some_and(|rule| !rule.who.is_empty());
        let mut listeners = if is_by_from && is_asked_known { People::default() } else { named.clone() };
        if self.part != Part::Asked && is_asked_known {
            listeners.add(&talk.asked);
        }
        if !is_by_from && !talk.is_from_unknown {
            listeners.add(&talk.from);
        } else if !is_by_from && self.rule.is_some_and(|rule| rule.menus().next().is_some()) {
            listeners.add(&People::one(PLAYER));
        }
        let speaker = self.speakers.only();
        self.listeners = if speaker.is_some() { listeners.filtered(|name| Some(name) != speaker) } else { listeners };
    }
}

/// The settings of one rule's own decks.
fn settings_in<'a>(
    rule: &'a Rule,
    program: &'a Program,
    talks: &Talks<'_>,
    cues: &Cues<'_>,
    audition: &mut Audition<'_>,
) -> Vec<(DeckId, Setting<'a>)> {
    let (talk, mut settings) = (talks.of(rule), Vec::new());
    let blank = || Setting { rule: Some(rule), talk: talk.clone(), ..Setting::default() };
    let is_heard = |say: &&Say| program.decks[say.deck].lines.iter().any(|line| !line.is_silent);
    let (count, mut heard) = (rule.says().filter(is_heard).count(), 0);
    let mut of_any_step = if is_conversation(rule) { talk.asked.clone() } else { People::default() };
    for (position, step) in rule.steps.iter().enumerate() {
        let here = || {
            let guards = if rule.has_flow { conditions_around(rule, position, program) } else { Vec::new() };
            Setting { before: cues.before(rule, position), guards, ..blank() }
        };
        match step {
            Step::Say(say) if is_heard(&say) => {
                heard += 1;
                let mut setting = Setting { part: part_of(&say.who, program), ..here() };
                setting.talk.asked = audition.meeting(&setting.guards, &talk.asked);
                setting.speakers = talks.speakers(&say.who, &setting.talk);
                if let [line] = &program.decks[say.deck].lines[..]
                    && let Some(name) = shown_speaker(line)
                {
                    (setting.speakers, setting.part) = (People::one(name), Part::Other);
                }
                setting.step = (count > 1).then_some((heard, count));
                of_any_step.add(&setting.speakers);
                settings.push((say.deck, setting));
            }
            Step::Choices(menu) => {
                let choice = Setting { part: Part::Chooser, speakers: talk.from.clone(), ..here() };
                let labels = menu.options.iter().filter_map(|option| option.label);
                settings.extend(labels.map(|deck| (deck, Setting { part: Part::Menu, ..choice.clone() })));
                settings.push((menu.deck, choice));
            }
            _ => {}
        }
    }
    settings.extend(rule.lead_in().map(|deck| (deck, Setting { speakers: of_any_step, is_lead_in: true, ..blank() })));
    let speakers = speakers_named_in(rule, program);
    for (deck, setting) in &mut settings {
        let mut named = addressees_of(*deck, rule, program);
        named.add(&speakers);
        setting.find_listeners(&named);
    }
    for at in 0..settings.len() {
        settings[at].1.likely_listeners = nearest_listener(&settings, at).unwrap_or_default();
    }
    settings
}

/// Of several who take part, a line is probably for whoever has just spoken, or else for the next to speak.
fn nearest_listener(settings: &[(DeckId, Setting<'_>)], at: usize) -> Option<People> {
    let own = Some(&settings[at].1).filter(|own| own.listeners.iter().len() > 1)?;
    let cues = settings.iter().filter(|(deck, _)| own.before.first().is_some_and(|line| line.deck == *deck));
    let mut others =
        cues.chain(&settings[at + 1..]).map(|(_, other)| other).filter(|other| other.speakers != own.speakers);
    let other = others.next()?;
    let is_unknown_player = other.part.is_by_from() && other.talk.is_from_unknown;
    let speakers = if is_unknown_player { People::one(PLAYER) } else { other.speakers.clone() };
    (own.listeners.includes(&speakers) && own.listeners != speakers).then_some(speakers)
}

/// For each line group of a Yarn script, which is a rule of its own, the rule that it is written in.
fn enclosing_rules(program: &Program) -> NameMap<&Rule> {
    let jumps =
        program.rules.iter().flat_map(|rule| rule.steps.iter().filter_map(Step::as_jump).map(move |jump| (jump, rule)));
    let of_groups = jumps.filter(|(jump, rule)| is_node(rule, program) && jump.name.as_str().ends_with(".group"));
    of_groups.map(|(jump, rule)| (jump.name.clone(), rule)).collect()
}

/// The setting of each deck, and the events that are taken to come from follow-ups alone, where that leaves a speaker out.
pub(super) fn settings<'a>(
    program: &'a Program,
    map: &SourceMap,
    audition: &mut Audition<'a>,
) -> (Vec<Setting<'a>>, Vec<Name>) {
    let (talks, cues) = (Talks::find(program, map, audition), Cues::find(program));
    let mut all = vec![Setting::default(); program.decks.len()];
    let enclosing = enclosing_rules(program);
    for rule in program.rules.iter() {
        let scene = std::iter::successors(Some(rule), |inner| enclosing.get(inner.on.first()?).copied());
        let scene = scene.take(limits::NESTING).last().filter(|scene| scene.number != rule.number);
        for (deck, mut setting) in settings_in(rule, program, &talks, &cues, audition) {
            if scene.is_some() {
                setting.guards.extend(rule.when.iter().map(|term| term.condition.source().clone()));
                (setting.rule, setting.step) = (scene, None);
            }
            let lines = with_groups(vec![deck], program).into_iter().flat_map(|deck| &program.decks[deck].lines);
            for (name, group) in lines.filter_map(|line| line.options().group.as_ref()) {
                all[group.index()].add_use(&Setting { group: Some(name), ..setting.clone() });
            }
            all[deck.index()].add_use(&setting);
        }
    }
    (all, talks.assumed_inner_events())
}
