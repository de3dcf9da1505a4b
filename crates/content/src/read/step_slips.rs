//! Slips that writers make among `steps`, and what to tell them.

use quipwright_lang::facts::{Name, fold, is_slip, offer};
use quipwright_lang::{is_word, parse_duration};

use super::{Reader, lines};
use crate::forms::{Form, Key, keys};
use crate::yaml::Node;

/// Warns of a step such as `- end` or `- goto hub`, which would be said aloud.
pub(super) fn warn_of_spoken_keyword(reader: &mut Reader, step: Node<'_>) {
    let Some(text) = step.plain() else { return };
    let (word, rest) = text.split_once([' ', ':']).unwrap_or((text, ""));
    let is_name = is_word(rest) && !rest.ends_with('.');
    let meant = match word {
        "end" | "END" | "return" | "RETURN" if rest.is_empty() => format!("{}: true", fold(word)),
        "goto" | "call" | "label" if is_name => format!("{word}: {rest}"),
        "wait" if parse_duration(rest).is_ok() => format!("{word}: {rest}"),
        _ => return,
    };
    let hint = format!("write `- {meant}`; or if it is words to say, put it in quotes");
    reader.warning("bare-word", step, format!("`{text}` would be said aloud, as a line")).hint(hint);
}

/// Reports a step with a key that is misspelt or belongs elsewhere, and returns whether it did.
pub(super) fn report_misplaced_key(reader: &mut Reader, step: Node<'_>, flow_keys: &[Key]) -> bool {
    let is_known = |key: Node<'_>| {
        [Form::Step.keys(), Form::VariedStep.keys(), flow_keys]
            .into_iter()
            .flatten()
            .any(|known| key.is_word(known.name))
    };
    let is_alone = step.only_pair().is_some();
    let Some((key, _)) = step.pairs().next().filter(|(key, _)| key.text().is_some() && !is_known(*key)) else {
        return false;
    };
    let word = Name::from(key.text().unwrap_or_default());
    let is_near = |known: &&Key| word.as_str().starts_with(char::is_lowercase) && is_slip(word.folded(), known.name);
    let hint = match (lines::is_speaker(reader, key), is_alone) {
        (true, false) => {
            format!(
                "for a line with keys, write `who: {word}` and `text:`; for another step after it, start that with `- `"
            )
        }
        (false, true) if key.is_word(keys::TIMEOUT.name) => {
            "put it in the same step as its `choices`, with no `-` between".to_owned()
        }
        (false, true) if let Some(meant) = flow_keys.iter().find(is_near) => offer(meant.name),
        _ => return false,
    };
    reader.error("unknown-key", key, format!("this step cannot have the key `{word}`")).hint(hint);
    true
}
