//! What the game gets back: a line, actions or both, or the reason for silence.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use quipwright_lang::facts::{Name, Nanos, Value};
use quipwright_lang::{Error, Score, Span};
use quipwright_program::{LanguageId, Line, LineRef, Program, RuleId};

use quipwright_lang::pool::PooledVec;

use crate::words::Words;

/// What a character says and does. It has neither for a chosen silence.
///
/// It serializes as `quip ask --json` prints it. Drop it before the next query, and that query
/// reuses its memory.
///
/// ```
/// # use std::time::Duration;
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("
/// characters: {mara: {name: Mara}}
/// rules: [{id: spot, on: see, tags: loud, duration: 2s, say: {id: there, text: There!}}]")?;
/// let line = World::new(&book, 1).respond(Query::on("see").who("mara")).unwrap();
/// assert_eq!((line.who(), line.speaker_name(), line.text()), (Some("mara"), Some("Mara"), Some("There!")));
/// assert_eq!((line.line(), line.audio().as_deref()), (Some("there"), Some("there")));
/// assert_eq!((line.time(), line.duration()), (Duration::ZERO, Duration::from_secs(2)));
/// assert_eq!((line.rule(), line.score()), ("spot", 1.0));
/// assert!(line.best().eq(["spot"]) && line.tags().eq(["loud"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Response(pub(crate) Arc<ResponseData>);

/// The content of a [`Response`]. The world reuses its memory once the game has dropped the response.
#[derive(Clone)]
pub struct ResponseData {
    pub program: Arc<Program>,
    pub rule: RuleId,
    pub(crate) score: Score,
    pub(crate) best: Vec<RuleId>,
    pub who: Option<Name>,
    pub line: Option<LineRef>,
    pub(crate) words: Words,
    pub(crate) language: LanguageId,
    pub actions: ActionList,
    pub(crate) time: Nanos,
    pub duration: Nanos,
    pub(crate) cut_off: Vec<Name>,
    pub awaits_report: bool,
    /// It has no line for the game: a step that only waits or remembers, or an answer whose first step is no line.
    pub is_silent: bool,
    pub(crate) conversation: u64,
    /// Present for a later step of a speech, or for a choice.
    pub(crate) continues: Option<Continuation>,
}

/// The answer that a later step or a choice belongs to.
#[derive(Clone)]
pub struct Continuation {
    /// Who was asked when its rule won.
    pub asked: Option<Name>,
}

/// Actions, with their arguments worked out.
#[derive(Clone, Default)]
pub struct ActionList {
    entries: PooledVec<(Name, Range<usize>)>,
    args: PooledVec<(Name, Value)>,
}

impl ActionList {
    pub fn add(&mut self, name: &Name, args: impl IntoIterator<Item = (Name, Value)>) {
        let first = self.args.len();
        self.args.extend(args);
        self.entries.push((name.clone(), first..self.args.len()));
    }

    pub(crate) fn has_any_of(&self, names: &[Name]) -> bool {
        self.entries.iter().any(|(name, _)| names.contains(name))
    }

    pub fn put_last_first(&mut self) {
        self.entries.rotate_right(1);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Action<'_>> {
        self.entries.iter().map(|(name, args)| Action { name, args: &self.args[args.clone()] })
    }
}

impl ResponseData {
    pub(crate) fn reset(&mut self, rule: RuleId, score: Score, time: Nanos, language: LanguageId) {
        self.language = language;
        (self.rule, self.score, self.time, self.duration, self.who, self.line) = (rule, score, time, 0, None, None);
        self.best.clear();
        self.best.push(rule);
        self.words.clear();
        self.actions.entries.clear();
        self.actions.args.clear();
        self.cut_off.clear();
        (self.awaits_report, self.is_silent, self.conversation, self.continues) = (false, false, 0, None);
    }
}

impl Response {
    #[doc(hidden)]
    pub fn blank(program: &Arc<Program>) -> Self {
        Self(Arc::new(ResponseData {
            program: program.clone(),
            rule: RuleId::default(),
            score: Score::default(),
            best: Vec::new(),
            who: None,
            line: None,
            words: Words::default(),
            language: None,
            actions: ActionList::default(),
            time: 0,
            duration: 0,
            cut_off: Vec::new(),
            awaits_report: false,
            is_silent: false,
            conversation: 0,
            continues: None,
        }))
    }

    #[inline]
    #[doc(hidden)]
    pub fn data(&self) -> &ResponseData {
        &self.0
    }

    #[inline]
    #[doc(hidden)]
    pub fn data_mut(&mut self) -> &mut ResponseData {
        Arc::make_mut(&mut self.0)
    }

    fn id_of(&self, rule: RuleId) -> &str {
        self.0.program.rules[rule].id.as_str()
    }

    /// The id of the rule that won.
    pub fn rule(&self) -> &str {
        self.id_of(self.0.rule)
    }

    /// The winner's score.
    pub fn score(&self) -> f64 {
        self.0.score.to_number()
    }

    /// The ids of all the rules that tied, the winner among them.
    pub fn best(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.best.iter().map(|rule| self.id_of(*rule))
    }

    /// The speaker, in its declared spelling.
    pub fn who(&self) -> Option<&str> {
        self.0.who.as_ref().map(Name::as_str)
    }

    /// The speaker's `name`, or the line's own `speaker`, for a subtitle.
    pub fn speaker_name(&self) -> Option<&str> {
        if !self.0.words.speaker.is_empty() {
            return Some(&self.0.words.speaker);
        }
        self.0.who.as_ref().map(|who| self.0.program.shown(who, self.0.language))
    }

    /// The words, with their facts filled in, and any markup as it was typed.
    pub fn text(&self) -> Option<&str> {
        Some(self.0.words.text.as_str()).filter(|text| !text.is_empty())
    }

    /// The words with no markup.
    pub fn plain_text(&self) -> Option<&str> {
        self.text().map(|_| self.0.words.plain())
    }

    /// Where in the [`plain_text`](Self::plain_text) the markup applies, in the order in which the tags open.
    pub fn spans(&self) -> Vec<Span> {
        self.0.words.spans()
    }

    /// The number of its conversation, which no other has had in this world. It is 0 for a line that is part of none, such
    /// as one from `peek`.
    pub fn conversation(&self) -> u64 {
        self.0.conversation
    }

    /// The id of the line.
    pub fn line(&self) -> Option<&str> {
        self.spoken().map(|line| &*line.id)
    }

    fn spoken(&self) -> Option<&Line> {
        self.0.line.map(|line| self.0.program.line(line))
    }

    /// The key of its recording, which is the same in every language: the line's `audio`, or else its id in a
    /// form that is safe as a file's name.
    pub fn audio(&self) -> Option<String> {
        self.spoken()?.audio()
    }

    /// For a line with a plural or other wordings, the key of the recording of just these words, such as `sold_out+female`.
    /// Play that if there is one, and otherwise the one under [`audio`](Self::audio).
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{say: '{gender, select, female {Madam.} other {Sir.}} {#hail}'}]")?;
    /// let line = World::new(&book, 1).try_respond(Query::new().fact("gender", "female"))?;
    /// assert_eq!(line.take().as_deref(), Some("hail+female"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn take(&self) -> Option<String> {
        let take = &self.0.words.take;
        if take.is_empty() { None } else { Some(format!("{}{take}", self.audio()?)) }
    }

    /// The rule's tags, then the line's.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        let of_rule = &self.0.program.rules[self.0.rule].tags;
        let of_line =
            self.spoken().into_iter().flat_map(|line| &line.options().tags).filter(|tag| !of_rule.contains(tag));
        of_rule.iter().chain(of_line).map(Name::as_str)
    }

    /// The game time at which it starts.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.0.time)
    }

    /// How long it lasts: its `duration`, or the length of its recording, or an estimate from its words.
    pub fn duration(&self) -> Duration {
        Duration::from_nanos(self.0.duration)
    }

    /// The characters whose lines it cuts off. Stop their audio before playing this.
    pub fn cut_off(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.cut_off.iter().map(Name::as_str)
    }

    /// Whether its first action is a step of a plan, which goes no further until the game calls `report`.
    pub fn awaits_report(&self) -> bool {
        self.0.awaits_report
    }

    #[doc(hidden)]
    pub fn continues(&self) -> Option<&Continuation> {
        self.0.continues.as_ref()
    }

    /// What to do: the rule's actions, then the line's.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action<'_>> {
        self.0.actions.iter()
    }
}

/// As a line of a screenplay: `Mara: Zombie! [point at=zombie]`.
impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(speaker) = self.speaker_name() {
            write!(f, "{speaker}: ")?;
        }
        f.write_str(self.text().unwrap_or(if self.actions().len() == 0 { "(says nothing)" } else { "" }))?;
        for (position, action) in self.actions().enumerate() {
            write!(f, "{}[{action}]", if position > 0 || self.text().is_some() { " " } else { "" })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({})", self.rule())
    }
}

/// Something for the game to do.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{do: {point: {at: $target, seconds: 2}}}]")?;
/// let line = World::new(&book, 1).respond(Query::new().fact("target", "door")).unwrap();
/// let point = line.actions().next().unwrap();
/// assert_eq!((point.name(), point.args().len()), ("point", 2));
/// assert_eq!(point.arg("at").and_then(Value::as_str), Some("door"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Action<'a> {
    name: &'a Name,
    args: &'a [(Name, Value)],
}

impl<'a> Action<'a> {
    /// Its name, as the rule spells it.
    pub fn name(&self) -> &'a str {
        self.name.as_str()
    }

    /// Its arguments, in the order written. One whose fact has no value is left out.
    pub fn args(&self) -> impl ExactSizeIterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.args.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// One argument, by name.
    pub fn arg(&self, name: &str) -> Option<&'a Value> {
        let name = quipwright_lang::facts::fold(name);
        self.args.iter().find(|(key, _)| key.folded() == name).map(|(_, value)| value)
    }
}

impl fmt::Display for Action<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.args().try_for_each(|(key, value)| write!(f, " {key}={}", value.rounded()))
    }
}

/// Why a query got no answer.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{on: chat, say: Nice day., tags: banter}]")?;
/// let (mut world, chat) = (World::new(&book, 1), Query::on("chat").who("ann"));
/// world.set_tag_enabled("banter", false)?;
/// assert_eq!(world.try_respond(&chat).unwrap_err(), Silence::NoMatch);
/// world.set_tag_enabled("banter", true)?;
/// world.set_muted("ann", true)?;
/// assert_eq!(world.try_respond(&chat).unwrap_err(), Silence::Muted);
/// world.set_present("ann", false)?;
/// assert_eq!(world.try_respond(&chat).unwrap_err().reason(), "absent");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Silence {
    /// No rule matches. `World::explain` says why not.
    #[error("no rule matches")]
    NoMatch,
    /// The speaker, or someone in its conversation, is saying something at least as urgent.
    #[error("the speaker is busy")]
    Busy,
    /// The game has muted the speaker.
    #[error("the speaker is muted")]
    Muted,
    /// The speaker is not present, or has been removed.
    #[error("the speaker is absent")]
    Absent,
    /// The one asked by a follow-up cannot hear the one who asks.
    #[error("the speaker is out of earshot")]
    OutOfEarshot,
    /// The query was refused, and nothing changed.
    #[error(transparent)]
    BadQuery(#[from] Error),
}

impl Silence {
    /// The `reason` of a JSON answer, such as `no_match`.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoMatch => "no_match",
            Self::Busy => "busy",
            Self::Muted => "muted",
            Self::Absent => "absent",
            Self::OutOfEarshot => "out_of_earshot",
            Self::BadQuery(_) => "bad_query",
        }
    }
}

/// The actions of one rule, waiting for the next tick to hand them to the game.
#[derive(Clone)]
pub struct QueuedAction {
    pub rule: RuleId,
    pub score: Score,
    pub who: Option<Name>,
    pub actions: ActionList,
}
