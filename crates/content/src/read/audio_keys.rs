//! Keeps the keys of recordings apart. Ids differ, but `shop/open` and `shop_open` would give the same name of a file.

use std::hash::{BuildHasher, Hasher};

use quipwright_program::{Contents, Line, safe_in_key};

use super::FastMap;

/// Stands for the line's key in any letter case, since not every file system tells those apart.
fn fingerprint(line: &Line) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    let mut add = |letter: char| letter.to_lowercase().for_each(|lower| hasher.write_u32(lower.into()));
    match &line.options().audio {
        Some(own) => own.chars().for_each(&mut add),
        None => line.id.chars().map(safe_in_key).for_each(&mut add),
    }
    hasher.finish()
}

/// Of lines with one key, each whose key is not what a writer has typed gets a hash added.
pub(super) fn separate_clashing_keys(contents: &mut Contents) {
    let has_key = |line: &Line| line.text.is_some() || line.options().audio.is_some();
    let lines = contents.decks.read.iter_mut().flat_map(|deck| &mut deck.lines).filter(|line| has_key(line));
    let lines: Vec<_> = lines.map(|line| (fingerprint(line), line)).collect();
    let mut users = FastMap::<u64, usize>::default();
    for (key, _) in &lines {
        *users.entry(*key).or_default() += 1;
    }
    for (key, line) in lines {
        line.has_clashing_key = users[&key] > 1 && line.id.chars().any(|letter| safe_in_key(letter) != letter);
    }
}
