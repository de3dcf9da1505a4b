//! Lines, and the ways of dealing them.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Nanos, stable_hash};
use quipwright_lang::{Condition, Template};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Effects, LanguageId, LazyVec, RngKey};

quipwright_lang::id_type! {
    /// A deck of lines.
    DeckId
}

/// A line, by its deck and its position there. It holds for one rulebook, so a save uses the line's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LineRef {
    pub deck: DeckId,
    pub line: u32,
}

/// How a deck's next line is picked.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    #[default]
    Shuffle,
    /// Stays on the last line.
    Sequence,
    Cycle,
    Random,
}

/// What a deck does when each of its lines has been dealt.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunOut {
    #[default]
    Repeat,
    /// The rule is out, and the next best speaks.
    Pass,
    Silence,
}

/// Where in each round of a shuffled deck a line comes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Position {
    First,
    #[default]
    Anywhere,
    Last,
}

/// One thing that a rule can say or do, or one choice that it offers.
#[derive(Default, Serialize, Deserialize)]
pub struct Line {
    pub id: Box<str>,
    /// A writer gave it that id.
    pub is_named: bool,
    /// In some language, it has facts to fill in.
    pub varies: bool,
    /// In some language, it has a bracket that could be markup.
    pub may_have_markup: bool,
    /// It is a step that only waits, asks or remembers, and that the game is not told of.
    pub is_silent: bool,
    /// The key that its id gives for a recording is that of another line too, so a hash is added to it.
    pub has_clashing_key: bool,
    pub text: Option<Template>,
    /// Absent for a line that is written as text alone, as most are.
    options: Option<Box<LineOptions>>,
}

/// What is known of one sound file of a line.
#[derive(Serialize, Deserialize)]
pub struct Recording {
    pub language: LanguageId,
    /// A character or a kind. Absent if it serves every speaker.
    pub who: Option<Name>,
    /// What its wordings add to the line's key, such as `+female`.
    pub take: Box<str>,
    pub length: Option<Nanos>,
}

/// What is written beside a line's text.
#[derive(Serialize, Deserialize)]
pub struct LineOptions {
    pub audio: Option<Box<str>>,
    pub recordings: Vec<Recording>,
    /// The name to show, in place of that of whoever speaks.
    pub speaker: Option<Template>,
    pub tags: Box<[Name]>,
    /// It stands for a line from this shared group.
    pub group: Option<(Name, DeckId)>,
    pub when: Option<Box<Compiled<Condition>>>,
    /// If it plays only once: its id again, as the key that its play is kept under.
    pub once: Option<Name>,
    pub weight: f64,
    pub chance: Option<f64>,
    pub position: Position,
    /// The choice that is taken when time runs out.
    pub is_default: bool,
    pub duration: Option<Nanos>,
    pub pause: Nanos,
    pub effects: Effects,
}

impl Default for LineOptions {
    fn default() -> Self {
        Self {
            audio: None,
            recordings: Vec::new(),
            speaker: None,
            tags: Box::default(),
            group: None,
            when: None,
            once: None,
            weight: 1.0,
            chance: None,
            position: Position::Anywhere,
            is_default: false,
            duration: None,
            pause: 0,
            effects: Effects::default(),
        }
    }
}

/// What stands for a letter of a line's id in the key of its recording.
pub fn safe_in_key(letter: char) -> char {
    if letter.is_alphanumeric() || "._-~".contains(letter) { letter } else { '_' }
}

impl Line {
    #[inline]
    pub fn options(&self) -> &LineOptions {
        static DEFAULTS: LazyLock<LineOptions> = LazyLock::new(LineOptions::default);
        self.options.as_deref().unwrap_or_else(|| &DEFAULTS)
    }

    pub fn options_mut(&mut self) -> &mut LineOptions {
        self.options.get_or_insert_default()
    }

    /// Gives it an id, which a line that plays only once also has as a key.
    pub fn set_id(&mut self, id: Box<str>) {
        if let Some(once) = self.options.as_mut().and_then(|options| options.once.as_mut()) {
            *once = Name::from(&*id);
        }
        self.id = id;
    }

    /// Its `audio`. Or else, if it has words, its id in a form that is safe as a file's name and in an address.
    pub fn audio(&self) -> Option<String> {
        if let Some(own) = &self.options().audio {
            return Some(own.to_string());
        }
        self.text.as_ref()?;
        let key: String = self.id.chars().map(safe_in_key).collect();
        Some(if self.has_clashing_key { format!("{key}~{:08x}", stable_hash(&self.id) as u32) } else { key })
    }

    /// Whether nothing of its own can put it out.
    pub fn is_always_on_hand(&self) -> bool {
        let options = self.options();
        options.when.is_none() && options.once.is_none() && options.tags.is_empty()
    }

    /// Whether dealing and speaking it read no facts.
    pub(crate) fn is_fixed(&self) -> bool {
        let options = self.options();
        !self.varies && options.when.is_none() && options.group.is_none() && options.effects.are_fixed()
    }

    /// Whether it is always on hand, and as likely as any other.
    pub fn is_ordinary(&self) -> bool {
        let options = self.options();
        self.is_always_on_hand()
            && options.group.is_none()
            && options.chance.is_none()
            && options.weight == 1.0
            && options.position == Position::Anywhere
    }
}

/// Lines of which one plays each time. Which have played is in a [`DeckState`].
#[derive(Default, Serialize, Deserialize)]
pub struct Deck {
    pub lines: Box<[Line]>,
    pub order: Order,
    pub run_out: RunOut,
    /// The chance of saying nothing.
    pub silence: f64,
    /// It can have no line to give, which puts its rule out.
    pub can_pass: bool,
    /// Every line is ordinary, so one can be picked without reading any.
    pub is_ordinary: bool,
    /// The ids of its lines as names, for the few decks whose plays are kept line by line.
    #[serde(skip)]
    pub play_keys: OnceLock<Box<[Name]>>,
}

/// How far one speaker, or the world, has got through a [`Deck`].
#[derive(Clone, Default)]
pub struct DeckState {
    /// A bit for each line dealt in this round.
    dealt: SmallVec<[u64; 2]>,
    pub last: Option<u32>,
}

impl DeckState {
    /// The lines that have been dealt in this round.
    pub fn dealt(&self) -> impl Iterator<Item = u32> {
        (0..64 * self.dealt.len() as u32).filter(|line| self.was_dealt(*line))
    }

    #[inline]
    pub fn was_dealt(&self, line: u32) -> bool {
        self.dealt.get(line as usize / 64).is_some_and(|word| word >> (line % 64) & 1 == 1)
    }

    pub fn mark_dealt(&mut self, line: u32) {
        while self.dealt.len() <= line as usize / 64 {
            self.dealt.push(0);
        }
        self.dealt[line as usize / 64] |= 1 << (line % 64);
    }

    pub fn record(&mut self, line: u32, starts_round: bool) {
        if starts_round {
            self.dealt.fill(0);
        }
        self.mark_dealt(line);
        self.last = Some(line);
    }
}

impl Deck {
    /// The shared groups that its lines stand for.
    pub fn groups(&self) -> impl Iterator<Item = DeckId> {
        self.lines.iter().filter_map(|line| Some(line.options().group.as_ref()?.1))
    }

    /// What the play of one of its lines is kept under.
    pub fn play_key(&self, line: u32) -> &Name {
        &self.play_keys.get_or_init(|| self.lines.iter().map(|line| Name::from(&*line.id)).collect())[line as usize]
    }

    pub(crate) fn comes_to_an_end(&self) -> bool {
        self.run_out != RunOut::Repeat || self.order == Order::Sequence
    }

    pub fn keeps_state(&self) -> bool {
        self.run_out != RunOut::Repeat || (self.lines.len() > 1 && self.order != Order::Random)
    }
}

/// Picks lines without using them up. The caller records the picks if the line does play.
pub struct Dealer<'a> {
    pub decks: &'a LazyVec<DeckId, Deck>,
    pub state_of: &'a dyn Fn(DeckId) -> Option<Cow<'a, DeckState>>,
    /// Whether a line's `when` holds and its `once` is unspent.
    pub allows: &'a dyn Fn(LineRef) -> bool,
    /// For a `fresh` rule: when the speaker last said a line to this listener, if ever.
    pub said_at: Option<&'a dyn Fn(LineRef) -> Option<Nanos>>,
}

/// The line taken from each deck on the way down through shared groups, and whether it starts a
/// new round there.
pub type Picks = SmallVec<[(LineRef, bool); 2]>;

/// Why a deal gave no line, or not the one that a writer asks about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undealt {
    /// The deck's `silence` came up.
    Silence,
    RunOut,
    /// The `chance` of the line, or of each that was left, did not come up.
    Chance,
    /// By its own `when`, `once` or tags.
    Barred,
    /// The deck is `fresh`, and has a line that this listener has heard less lately.
    Stale,
    /// The lines go in order, or one has a `position`, and another comes first.
    OutOfTurn,
    /// It has had its turn in this round of a shuffled deck.
    AlreadyDealt,
    /// It was in the draw, and another came up.
    Outdrawn,
}

/// The random key of one pick from a deck.
#[inline]
fn key_of_pick(deck: &Deck, rng: &mut RngKey, is_chancy: bool) -> Result<RngKey, Undealt> {
    if is_chancy && deck.silence > 0.0 && rng.advance().fraction() < deck.silence {
        return Err(Undealt::Silence);
    }
    Ok(if deck.lines.len() > 1 || !deck.is_ordinary { rng.advance() } else { *rng })
}

#[inline]
fn passes_chance(deck: &Deck, line: u32, key: RngKey) -> bool {
    deck.lines[line as usize].options().chance.is_none_or(|chance| key.of(u64::from(line)).fraction() < chance)
}

impl Dealer<'_> {
    fn can_give(&self, deck: DeckId, line: u32) -> bool {
        let group = self.decks[deck].lines[line as usize].options().group.as_ref();
        (self.allows)(LineRef { deck, line }) && group.is_none_or(|(_, group)| !self.passes(*group))
    }

    /// Whether the deck has no line to give, and leaves the answer to another rule.
    pub fn passes(&self, id: DeckId) -> bool {
        let deck = &self.decks[id];
        let gone = if deck.run_out == RunOut::Pass { (self.state_of)(id) } else { None };
        let is_left = |line| !gone.as_ref().is_some_and(|state| state.was_dealt(line)) && self.can_give(id, line);
        deck.can_pass && !(0..deck.lines.len() as u32).any(is_left)
    }

    /// When each line that the deck can give was last said, the oldest first. `None` if any of them is new.
    fn sayings(&self, id: DeckId) -> Option<SmallVec<[Nanos; 8]>> {
        let open = (0..self.decks[id].lines.len() as u32).filter(|line| self.can_give(id, *line));
        let mut times: SmallVec<[_; 8]> = open.map(|line| self.last_saying(id, line)).collect::<Option<_>>()?;
        times.sort_unstable();
        Some(times)
    }

    /// When the line that was said longest ago was said. `None` if the deck has a new one to give.
    pub fn oldest_saying(&self, id: DeckId) -> Option<Nanos> {
        self.sayings(id)?.first().copied()
    }

    /// If a `fresh` deck has to repeat itself, how lately the line may have been said. That is the oldest, or the one after
    /// if the oldest is also the `last` that anyone has said.
    fn latest_repeat(&self, id: DeckId, last: Option<u32>) -> Option<Nanos> {
        let times = self.sayings(id)?;
        let is_echo = times.len() > 2 && last.is_some_and(|last| self.last_saying(id, last) == Some(times[0]));
        times.get(usize::from(is_echo)).copied()
    }

    fn last_saying(&self, deck: DeckId, line: u32) -> Option<Nanos> {
        match &self.decks[deck].lines[line as usize].options().group {
            Some((_, group)) => self.oldest_saying(*group),
            None => self.said_at?(LineRef { deck, line }),
        }
    }

    /// Unless `is_chancy`, every `chance` passes and `silence` never comes up.
    pub fn deal(&self, mut id: DeckId, rng: &mut RngKey, is_chancy: bool) -> Result<Picks, Undealt> {
        let mut picks = Picks::new();
        loop {
            let (line, starts_round) = self.pick(id, rng, is_chancy)?;
            picks.push((LineRef { deck: id, line }, starts_round));
            let deck = &self.decks[id];
            match (!deck.is_ordinary).then(|| deck.lines[line as usize].options().group.as_ref()).flatten() {
                Some((_, group)) => id = *group,
                None => return Ok(picks),
            }
        }
    }

    fn pick(&self, id: DeckId, rng: &mut RngKey, is_chancy: bool) -> Result<(u32, bool), Undealt> {
        let deck = &self.decks[id];
        let key = key_of_pick(deck, rng, is_chancy)?;
        let is_lucky = |line: u32| !is_chancy || passes_chance(deck, line, key);
        let state = if deck.keeps_state() { (self.state_of)(id) } else { None };
        let state = state.as_deref();
        let last = state.and_then(|state| state.last);
        let latest = self.said_at.map(|_| self.latest_repeat(id, last));
        let open = || {
            (0..deck.lines.len() as u32)
                .filter(|line| latest.is_none_or(|latest| self.last_saying(id, *line) <= latest))
                .filter(|line| deck.is_ordinary || (self.can_give(id, *line) && is_lucky(*line)))
        };
        let is_fresh = |line: &u32| !state.is_some_and(|state| state.was_dealt(*line));
        let repeats = deck.run_out == RunOut::Repeat;
        let after_last = || open().find(|line| Some(*line) > last);
        let in_this_round = match deck.order {
            Order::Sequence | Order::Cycle if !repeats => open().find(is_fresh),
            Order::Sequence => after_last().or_else(|| open().next_back()),
            Order::Cycle => after_last().or_else(|| open().next()),
            Order::Random if repeats => draw(deck, open(), key),
            Order::Shuffle | Order::Random => draw(deck, open().filter(is_fresh), key),
        };
        let starts_round = in_this_round.is_none() && repeats && deck.order == Order::Shuffle;
        let line = if starts_round {
            draw(deck, open().filter(|line| Some(*line) != last), key).or_else(|| open().next())
        } else {
            in_this_round
        };
        line.map(|line| (line, starts_round)).ok_or_else(|| self.why_none(id, state))
    }

    #[cold]
    fn why_none(&self, id: DeckId, state: Option<&DeckState>) -> Undealt {
        let (deck, mut why) = (&self.decks[id], Undealt::Barred);
        for line in (0..deck.lines.len() as u32).filter(|line| self.can_give(id, *line)) {
            if deck.run_out == RunOut::Repeat || !state.is_some_and(|state| state.was_dealt(line)) {
                return Undealt::Chance;
            }
            why = Undealt::RunOut;
        }
        why
    }

    /// Why a pick from its deck with this key does not give the line. If it does, the key moves on as in a deal.
    pub fn why_not(
        &self,
        LineRef { deck: id, line }: LineRef,
        rng: &mut RngKey,
        is_chancy: bool,
    ) -> Result<(), Undealt> {
        let deck = &self.decks[id];
        let key = key_of_pick(deck, &mut rng.clone(), is_chancy)?;
        if !self.can_give(id, line) {
            return Err(Undealt::Barred);
        }
        let (picked, starts_round) = self.pick(id, rng, is_chancy)?;
        let state = (self.state_of)(id).unwrap_or_default();
        let position = |line: u32| deck.lines[line as usize].options().position;
        let has_rounds = deck.order == Order::Shuffle || deck.run_out != RunOut::Repeat;
        let has_had_its_turn = if starts_round { state.last == Some(line) } else { state.was_dealt(line) };
        Err(match deck.order {
            _ if picked == line => return Ok(()),
            _ if self.said_at.is_some() && self.last_saying(id, line) > self.latest_repeat(id, state.last) => {
                Undealt::Stale
            }
            Order::Sequence | Order::Cycle if position_comes_later(line, picked, state.last) => Undealt::OutOfTurn,
            Order::Shuffle | Order::Random if has_rounds && has_had_its_turn => Undealt::AlreadyDealt,
            _ if is_chancy && !passes_chance(deck, line, key) => Undealt::Chance,
            Order::Sequence | Order::Cycle => Undealt::OutOfTurn,
            _ if position(picked) != Position::Anywhere || position(line) != Position::Anywhere => Undealt::OutOfTurn,
            _ => Undealt::Outdrawn,
        })
    }
}

/// Whether, counting on from the `last` line dealt and round again, `line` comes after `picked`.
fn position_comes_later(line: u32, picked: u32, last: Option<u32>) -> bool {
    (Some(line) <= last, line) > (Some(picked) <= last, picked)
}

/// Draws by weight among the lines whose position comes soonest.
fn draw(deck: &Deck, lines: impl Iterator<Item = u32> + Clone, rng: RngKey) -> Option<u32> {
    let of = |line: u32| &deck.lines[line as usize];
    if deck.is_ordinary {
        return lines.clone().nth(rng.below(lines.count()));
    }
    let soonest = lines.clone().map(|line| of(line).options().position).min()?;
    let mut lines = lines.filter(|line| of(*line).options().position == soonest);
    if soonest != Position::Anywhere {
        return lines.next();
    }
    let mut left = rng.fraction() * lines.clone().map(|line| of(line).options().weight).sum::<f64>();
    let mut drawn = None;
    for line in lines {
        drawn = Some(line);
        left -= of(line).options().weight;
        if left < 0.0 {
            break;
        }
    }
    drawn
}
