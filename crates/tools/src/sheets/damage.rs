//! Knows what a spreadsheet has done to a cell when it took the text for something else, or saved it in the wrong encoding.

use std::sync::LazyLock;

use regex_lite::Regex;

/// One way in which a cell is spoilt.
#[derive(Clone, Copy)]
pub(super) struct Damage {
    pub(super) what: &'static str,
    pub(super) cure: &'static str,
}

/// A month as a spreadsheet shortens it.
const MONTH: &str = r"[^\s\d/.-]{3,4}\.?";

#[expect(clippy::expect_used, reason = "the patterns are fixed, and tests use each")]
static KINDS: LazyLock<[(Regex, Damage); 3]> = LazyLock::new(|| {
    let damage = |signs: &str, what, cure| (Regex::new(signs).expect("a valid pattern"), Damage { what, cure });
    let as_text = "start the cell with an apostrophe, and type it again";
    [
        damage(r"^(#[^\sa-z]{3,9}[?!]|#N/?[AVD]|Err:\d{3})$", "the error of a formula", as_text),
        damage(
            &format!(
                r"^(\d{{1,2}}[-. ]+{MONTH}[-. ]\d{{2,4}}|\d\d-{MONTH}|{MONTH}-\d\d|\d+[-/.]\d+[-/.]\d+( [\d:]+)?|[3-5]\d{{4}})$"
            ),
            "a date that the spreadsheet has made",
            as_text,
        ),
        // A variable, as in `{?other}`, also starts with a question mark.
        damage(
            "\u{fffd}|[A-Za-z]\\?+[a-z]|(^|\\s)\\?{2,}|(^|[.!] )\\?[a-z]",
            "missing letters, which have become question marks",
            "save the sheet as CSV UTF-8, from a copy that still has them",
        ),
    ]
});

/// What has happened to a cell that a workbook does not hold as text.
pub(super) const CONVERTED: Damage = Damage {
    what: "a number, a date or an error that the spreadsheet has made",
    cure: "give the cell the format Text, and type it again",
};

/// What seems to have happened to a translation. A line that has the same signs itself is no evidence.
pub(super) fn damage_in(translation: &str, line: &str) -> Option<Damage> {
    let found = KINDS.iter().find(|(signs, _)| signs.is_match(translation.trim()) && !signs.is_match(line.trim()));
    found.map(|(_, damage)| *damage)
}

/// Whether it is an earlier translation, with a question mark for some letters that an older encoding lacks.
pub(super) fn lost_letters(translation: &str, earlier: &str) -> Option<Damage> {
    let is_alike = |(new, old): (char, char)| new == old || (new == '?' && old.is_alphabetic() && !old.is_ascii());
    let is_lost = translation.chars().count() == earlier.chars().count()
        && translation.chars().zip(earlier.chars()).all(is_alike);
    let [.., (_, missing_letters)] = &*KINDS;
    (is_lost && translation != earlier).then_some(*missing_letters)
}
