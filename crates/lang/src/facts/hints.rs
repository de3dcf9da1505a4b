//! "Did you mean".

use super::fold;

pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(word, candidates).map(offer)
}

/// For an error that has one line.
pub fn with_hint(message: String, hint: Option<String>) -> String {
    match hint {
        Some(hint) => format!("{message}; {hint}"),
        None => message,
    }
}

pub fn offer(meant: &str) -> String {
    format!("did you mean `{meant}`?")
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Bounds the cost of a hint in a huge rulebook.
    const MOST_CANDIDATES: usize = 20_000;
    const LONGEST_WORD: usize = 100;
    let word = fold(word);
    let length = word.chars().count();
    let allowed = (length / 3).clamp(1, 4);
    candidates
        .into_iter()
        .take(if length > LONGEST_WORD { 0 } else { MOST_CANDIDATES })
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &fold(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, nearest)| nearest)
}

/// Whether two folded names are so near that one is likely to be the other, mistyped.
///
/// Short names, and those such as `door1` and `door2` or `line_a` and `line_b`, are alike on purpose.
pub fn is_slip(first: &str, second: &str) -> bool {
    let length = first.chars().count().max(second.chars().count());
    let shared = first.chars().zip(second.chars()).take_while(|(one, other)| one == other).count();
    let digits = |text: &'_ str| text.matches(char::is_numeric).collect::<String>();
    let is_in_a_series = |text: &str| {
        let last = text.rsplit(|letter: char| !letter.is_alphabetic()).next().unwrap_or(text);
        shared + last.chars().count() >= text.chars().count() && last.chars().count() <= 2
    };
    let allowed = if length < 4 { 0 } else { 1 + usize::from(length >= 10) };
    digits(first) == digits(second)
        && !(is_in_a_series(first) && is_in_a_series(second))
        && (1..=allowed).contains(&strsim::osa_distance(first, second))
}
