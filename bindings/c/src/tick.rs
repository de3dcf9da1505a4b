//! Moving time on, with no JSON.

use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};
use std::time::Duration;

use quipwright::{Choice, Ending, Happening};
use quipwright_lang::to_nanos;

use crate::answer::QuipAnswer;
use crate::pointers::{Texts, exclusive, free, give, room};
use crate::status::{Failure, Outcome, QuipStatus, guard};
use crate::world::{QuipWorld, enter};

/// Room for what falls due in a tick, to fill again and again. What it lends lasts until it is next filled or read, or is freed.
#[derive(Default)]
pub struct QuipTick {
    happenings: Vec<Happening>,
    behind: Duration,
    answer: QuipAnswer,
    choices: Vec<QuipChoice>,
    texts: Texts,
}

/// What a happening is. A later version may add more kinds, so pass over those that you do not know.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum QuipHappeningKind {
    /// One that only `quip_tick_json` tells of.
    QuipOther = 0,
    /// Something is said or done. It has an `answer`.
    QuipLine = 1,
    /// A line that took time is over. It has a `line`, a `reason` and a `time`.
    QuipLineEnded = 2,
    /// A character waits for the player to choose. It has `choices` and a `timeout`.
    QuipChoices = 3,
    /// The `choices` that are open are no longer as they were last given.
    QuipChoicesChanged = 4,
    /// The choices that were open have closed. It has a `reason`.
    QuipChoicesClosed = 5,
    /// The player did not choose in time. It has an `answer` if a default choice was taken.
    QuipTimedOut = 6,
    /// Nothing more will come of an answer.
    QuipConversationEnded = 7,
}

/// An option that the player can pick. Its tags and its spans of markup are in `quip_tick_json`.
#[repr(C)]
pub struct QuipChoice {
    /// What to give to the protocol's `choose`.
    pub id: *const c_char,
    /// The words, with any markup as it was typed.
    pub text: *const c_char,
    /// False for one that is shown but cannot be taken.
    pub is_available: bool,
}

/// One thing that fell due. A part that its kind does not have is NULL or 0.
#[repr(C)]
pub struct QuipHappening {
    /// Which of the other fields count.
    pub kind: QuipHappeningKind,
    /// The character that it is about.
    pub who: *const c_char,
    /// The number of its conversation.
    pub conversation: u64,
    /// What is said and done. It is lent, so do not free it.
    pub answer: *mut QuipAnswer,
    /// The id of the line that has ended.
    pub line: *const c_char,
    /// `finished`, `cut_off`, `chosen`, `timed_out` or `none_left`.
    pub reason: *const c_char,
    /// When the line ended, in seconds of game time.
    pub time: f64,
    /// The choices that are listed.
    pub choices: *const QuipChoice,
    /// How many.
    pub choice_count: usize,
    /// The seconds that the player has, or INFINITY.
    pub timeout: f64,
}

impl QuipHappening {
    const BLANK: Self = Self {
        kind: QuipHappeningKind::QuipOther,
        who: null(),
        conversation: 0,
        answer: null_mut(),
        line: null(),
        reason: null(),
        time: 0.0,
        choices: null(),
        choice_count: 0,
        timeout: 0.0,
    };
}

fn word_for(reason: Ending) -> &'static CStr {
    match reason {
        Ending::Finished => c"finished",
        Ending::Chosen => c"chosen",
        Ending::TimedOut => c"timed_out",
        Ending::NoneLeft => c"none_left",
        _ => c"cut_off",
    }
}

fn happening_at(happenings: &[Happening], index: usize) -> Outcome<&Happening> {
    let beyond = || format!("`index` is {index}, and the tick has {} happenings", happenings.len());
    happenings.get(index).ok_or_else(|| Failure(QuipStatus::QuipBadArgument, beyond()))
}

impl QuipTick {
    fn lend(&mut self, index: usize) -> Outcome<QuipHappening> {
        use QuipHappeningKind as Kind;
        let Self { happenings, answer, choices: lent_choices, texts, .. } = self;
        let mut out = QuipHappening::BLANK;
        let (mut response, mut listed) = (None, &[][..]);
        texts.clear();
        let who;
        (out.kind, who, out.conversation) = match happening_at(happenings, index)? {
            Happening::Line(line) => {
                response = Some(line);
                (Kind::QuipLine, line.who(), line.conversation())
            }
            Happening::LineEnded(end) => {
                out.line = end.line().map_or(null(), |line| texts.lend(line));
                (out.reason, out.time) = (word_for(end.reason()).as_ptr(), end.time().as_secs_f64());
                (Kind::QuipLineEnded, end.who(), end.conversation())
            }
            Happening::Choices { who, choices, timeout, conversation, .. } => {
                (listed, out.timeout) = (choices, timeout.map_or(f64::INFINITY, |left| left.as_secs_f64()));
                (Kind::QuipChoices, who.as_deref(), *conversation)
            }
            Happening::ChoicesChanged { who, choices, conversation, .. } => {
                listed = choices;
                (Kind::QuipChoicesChanged, who.as_deref(), *conversation)
            }
            Happening::ChoicesClosed { who, reason, conversation, .. } => {
                out.reason = word_for(*reason).as_ptr();
                (Kind::QuipChoicesClosed, who.as_deref(), *conversation)
            }
            Happening::TimedOut { who, chosen, .. } => {
                response = chosen.as_ref();
                (Kind::QuipTimedOut, who.as_deref(), 0)
            }
            Happening::ConversationEnded { conversation, .. } => (Kind::QuipConversationEnded, None, *conversation),
            _ => (Kind::QuipOther, None, 0),
        };
        out.who = who.map_or(null(), |who| texts.lend(who));
        if let Some(response) = response {
            answer.clear();
            answer.result = Some(Ok(response.clone()));
            out.answer = answer;
        }
        if !listed.is_empty() {
            let lend = |Choice { id, text, is_available, .. }: &Choice| QuipChoice {
                id: texts.lend(id),
                text: texts.lend(text),
                is_available: *is_available,
            };
            *lent_choices = listed.iter().map(lend).collect();
            (out.choices, out.choice_count) = (lent_choices.as_ptr(), listed.len());
        }
        Ok(out)
    }
}

/// Makes an empty tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_tick_new(tick: *mut *mut QuipTick) -> QuipStatus {
    unsafe { give(tick, "tick", || Ok(QuipTick::default())) }
}

/// Frees a tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_tick_free(tick: *mut QuipTick) {
    unsafe { free(tick) }
}

/// Moves time on, fills `tick` with what fell due, and gives their `count`. `most_steps` caps the work, so that the rest
/// happens late. SIZE_MAX is no cap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_world_tick(
    world: *mut QuipWorld,
    seconds: f64,
    most_steps: usize,
    tick: *mut QuipTick,
    count: *mut usize,
) -> QuipStatus {
    guard(|| unsafe {
        let (count, tick) = (room(count, 0, "count")?, exclusive(tick, "tick")?);
        let nanos =
            to_nanos(seconds).map_err(|cause| Failure(QuipStatus::QuipRefused, format!("`{seconds}` {cause}")))?;
        enter(world, |world, _| {
            tick.answer.clear();
            world.tick_into(Duration::from_nanos(nanos), most_steps, &mut tick.happenings);
            (*count, tick.behind) = (tick.happenings.len(), world.behind());
            Ok(())
        })
    })
}

/// Reads one of the things that fell due, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_tick_happening(
    tick: *mut QuipTick,
    index: usize,
    happening: *mut QuipHappening,
) -> QuipStatus {
    guard(|| unsafe {
        let happening = room(happening, QuipHappening::BLANK, "happening")?;
        *happening = exclusive(tick, "tick")?.lend(index)?;
        Ok(())
    })
}

/// Reads the whole of one, as the protocol gives it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_tick_json(tick: *mut QuipTick, index: usize, json: *mut *const c_char) -> QuipStatus {
    guard(|| unsafe {
        let (json, tick) = (room(json, null(), "json")?, exclusive(tick, "tick")?);
        // Every key is text, so this cannot fail.
        let text = serde_json::to_string(happening_at(&tick.happenings, index)?).unwrap_or_default();
        tick.texts.clear();
        *json = tick.texts.lend(&text);
        Ok(())
    })
}

/// How many seconds the oldest thing that `most_steps` has put off has waited. If it keeps growing, the cap is too low.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_tick_behind(tick: *const QuipTick) -> f64 {
    unsafe { tick.as_ref() }.map_or(0.0, |tick| tick.behind.as_secs_f64())
}
