//! What the world tells writers while it runs.

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;

use quipwright_lang::facts::Name;
use quipwright_lang::limits;

/// Something that kept content from playing as it was written.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{id: pay, remember: gold -= $price}]")?;
/// let mut world = World::new(&book, 1);
/// assert!(world.respond(Query::new()).is_none());
/// let notes = world.take_notes();
/// assert!(notes[0].is_fault() && notes[0].to_string().contains("price"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    is_fault: bool,
    is_typo: bool,
    message: String,
}

impl Note {
    /// Whether something is wrong, such as a failed script. If not, it only says why nothing was
    /// said: a follow-up that nobody answers is how most conversations end.
    pub fn is_fault(&self) -> bool {
        self.is_fault
    }

    /// Whether the game has used a name that looks mistyped: a fact, an event, a kind, a character, or a key of a
    /// request. Each such name gets one note.
    ///
    /// ```
    /// # use quipwright::*;
    /// let mut world = World::new(&Rulebook::from_yaml("facts: {health: number}")?, 1);
    /// world.set("ann", "helth", 5)?;
    /// let notes = world.take_notes();
    /// assert!(notes[0].is_typo() && notes[0].to_string().ends_with("did you mean `health`?"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn is_typo(&self) -> bool {
        self.is_typo
    }

    pub(crate) fn typo(message: String) -> Self {
        Self { is_fault: false, is_typo: true, message }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The notes that the game has yet to take, and how many remarks and faults there have been. It can be added to through
/// a shared reference, since a read-only query can leave a note.
#[derive(Clone, Default)]
pub struct Notes(RefCell<Untaken>);

/// Notes with their messages end to end, so that leaving one allocates nothing once there has been room for as many.
#[derive(Clone, Default)]
struct Untaken {
    text: String,
    /// Whether each is a fault, and where its message is.
    notes: Vec<(bool, Range<usize>)>,
    counts: [usize; 2],
}

impl Notes {
    #[cold]
    pub fn fault(&self, message: fmt::Arguments<'_>) {
        self.add(true, message);
    }

    pub fn remark(&self, message: fmt::Arguments<'_>) {
        self.add(false, message);
    }

    fn add(&self, is_fault: bool, message: fmt::Arguments<'_>) {
        let Untaken { text, notes, counts } = &mut *self.0.borrow_mut();
        let count = &mut counts[usize::from(is_fault)];
        *count += 1;
        if *count <= limits::NOTES {
            let start = text.len();
            _ = fmt::write(text, message);
            notes.push((is_fault, start..text.len()));
        }
    }

    pub(crate) fn take(&mut self) -> Vec<Note> {
        let Untaken { text, notes, counts } = self.0.get_mut();
        let note =
            |(is_fault, span): (bool, Range<usize>)| Note { is_fault, is_typo: false, message: text[span].to_owned() };
        let mut notes: Vec<_> = notes.drain(..).map(note).collect();
        text.clear();
        for (count, is_fault) in std::mem::take(counts).into_iter().zip([false, true]) {
            if count > limits::NOTES {
                let noun = if is_fault { "faults" } else { "notes" };
                let message = format!("{} more {noun} were not kept; take them more often", count - limits::NOTES);
                notes.push(Note { is_fault, is_typo: false, message });
            }
        }
        notes
    }
}

/// The distinct names, in the order met, and round to the first again.
pub fn describe_cycle<'a>(trail: impl IntoIterator<Item = &'a Name>) -> String {
    let mut names: Vec<&Name> = Vec::new();
    for name in trail {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.iter().chain(names.first()).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" → ")
}
