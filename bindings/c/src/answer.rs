//! The parts of an answer. Each is a call and not a field, so that more can be added.

use std::borrow::Cow;
use std::ffi::c_char;
use std::ptr::null;

use quipwright::{Response, Silence};

use crate::pointers::{Texts, exclusive, free, give, utf8};
use crate::status::{Outcome, QuipStatus, guard};
use crate::value::QuipValue;

/// Room for an answer, to fill again and again. Its text lasts until it is next filled, or is freed.
///
/// A part that it does not have is NULL, 0 or unset. So is each part of a NULL answer, which also sets the last error.
#[derive(Default)]
pub struct QuipAnswer {
    pub(crate) result: Option<Result<Response, Silence>>,
    texts: Texts,
}

impl QuipAnswer {
    pub(crate) fn clear(&mut self) {
        self.result = None;
        self.texts.clear();
    }
}

unsafe fn read<T>(
    answer: *mut QuipAnswer,
    mut found: T,
    find: impl FnOnce(Result<&Response, &Silence>, &mut Texts) -> Outcome<Option<T>>,
) -> T {
    guard(|| {
        let QuipAnswer { result, texts } = unsafe { exclusive(answer, "answer") }?;
        if let Some(result) = result
            && let Some(part) = find(result.as_ref(), texts)?
        {
            found = part;
        }
        Ok(())
    });
    found
}

unsafe fn part(answer: *mut QuipAnswer, find: impl FnOnce(&Response) -> Option<Cow<'_, str>>) -> *const c_char {
    unsafe { read(answer, null(), |result, texts| Ok(result.ok().and_then(find).map(|text| texts.lend(&text)))) }
}

/// Makes an empty answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_new(answer: *mut *mut QuipAnswer) -> QuipStatus {
    unsafe { give(answer, "answer", || Ok(QuipAnswer::default())) }
}

/// Frees an answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_free(answer: *mut QuipAnswer) {
    unsafe { free(answer) }
}

/// Why there was a silence: `no_match`, `busy`, `muted`, `absent` or `out_of_earshot`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_reason(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { read(answer, null(), |result, texts| Ok(result.err().map(|silence| texts.lend(silence.reason())))) }
}

/// The id of the rule that won. It is NULL only for a silence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_rule(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { part(answer, |line| Some(line.rule().into())) }
}

/// The character who speaks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_who(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { part(answer, |line| line.who().map(Cow::from)) }
}

/// That character's name, for a subtitle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_speaker(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { part(answer, |line| line.speaker_name().map(Cow::from)) }
}

/// The words, with any markup as it was typed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_text(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { part(answer, |line| line.text().map(Cow::from)) }
}

/// The words with no markup. The spans are in `quip_answer_json`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_plain_text(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { part(answer, |line| line.plain_text().map(Cow::from)) }
}

/// The id of the line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_line(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { part(answer, |line| line.line().map(Cow::from)) }
}

/// The key of the line's recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_audio(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { part(answer, |line| line.audio().map(Cow::from)) }
}

/// For a line with a plural or other wordings, the key of the recording of just these words. Play that if there is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_take(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { part(answer, |line| line.take().map(Cow::from)) }
}

/// One of its tags, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_tag(answer: *mut QuipAnswer, index: usize) -> *const c_char {
    unsafe { part(answer, |line| line.tags().nth(index).map(Cow::from)) }
}

/// One of the characters whose lines it cuts off, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_cut_off(answer: *mut QuipAnswer, index: usize) -> *const c_char {
    unsafe { part(answer, |line| line.cut_off().nth(index).map(Cow::from)) }
}

/// The name of one of its actions, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_action(answer: *mut QuipAnswer, index: usize) -> *const c_char {
    unsafe { part(answer, |line| line.actions().nth(index).map(|action| action.name().into())) }
}

/// All of it, as the protocol gives it. It is NULL for a silence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_json(answer: *mut QuipAnswer) -> *const c_char {
    unsafe { part(answer, |line| serde_json::to_string(line).ok().map(Cow::from)) }
}

/// One argument of the action at `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_argument(answer: *mut QuipAnswer, index: usize, name: *const c_char) -> QuipValue {
    unsafe {
        read(answer, QuipValue::UNSET, |result, texts| {
            let (name, action) = (utf8(name, "name")?, result.ok().and_then(|line| line.actions().nth(index)));
            Ok(action.map(|action| QuipValue::of(action.arg(name), |text| texts.lend(text))))
        })
    }
}

/// The name of one argument of the action at `index`, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_argument_name(
    answer: *mut QuipAnswer,
    index: usize,
    argument: usize,
) -> *const c_char {
    unsafe { part(answer, |line| Some(line.actions().nth(index)?.args().nth(argument)?.0.into())) }
}

/// Whether its first action is a step of a plan, which waits for the protocol's `report`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_awaits_report(answer: *mut QuipAnswer) -> bool {
    unsafe { read(answer, false, |result, _| Ok(result.ok().map(Response::awaits_report))) }
}

/// The number of its conversation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_conversation(answer: *mut QuipAnswer) -> u64 {
    unsafe { read(answer, 0, |result, _| Ok(result.ok().map(Response::conversation))) }
}

/// When it starts, in seconds of game time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_time(answer: *mut QuipAnswer) -> f64 {
    unsafe { read(answer, 0.0, |result, _| Ok(result.ok().map(|line| line.time().as_secs_f64()))) }
}

/// How long it lasts, in seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_answer_duration(answer: *mut QuipAnswer) -> f64 {
    unsafe { read(answer, 0.0, |result, _| Ok(result.ok().map(|line| line.duration().as_secs_f64()))) }
}
