//! Rules that are copies of one another.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;
use quipwright_lang::facts::fold;
use quipwright_program::RuleId;

use super::LintInput;
use crate::forms::{Key, keys};
use crate::read::FastMap;
use crate::read::outline::Section;
use crate::report::Report;
use crate::yaml::{Node, Shape};

const HASHER: FixedState = FixedState::with_seed(9);

/// Keys that make no difference to what a rule does.
const IGNORED: [Key; 4] = [keys::ID, keys::ALLOW, keys::REPLACE, keys::NOTE];

/// The same for the same content, whatever its ids, layout, letter case and order of keys and terms.
fn fingerprint(node: Node<'_>, is_condition: bool) -> u64 {
    if let Some(text) = node.text() {
        let (text, mut hasher) = (fold(text), HASHER.build_hasher());
        if is_condition && !text.contains(['(', '"', '\'']) && !text.contains(" or ") {
            let terms = text.split(" and ").map(|term| term.replace("==", "=").replace(' ', ""));
            return terms.map(|term| HASHER.hash_one(term)).fold(0, u64::wrapping_add);
        }
        for word in text.split_whitespace() {
            word.hash(&mut hasher);
        }
        return hasher.finish();
    }
    if node.shape() == Shape::List {
        let items = node.items().map(|item| fingerprint(item, is_condition));
        let join = |all: u64, item| if is_condition { all.wrapping_add(item) } else { HASHER.hash_one((all, item)) };
        return items.reduce(join).unwrap_or(0);
    }
    let pairs = node.pairs().map(|(key, value)| (fold(key.text().unwrap_or_default()), value));
    let pairs = pairs.filter(|(key, _)| !IGNORED.iter().any(|ignored| ignored.name == key));
    // A line with an id is the same as its text alone.
    let of_pair = |(key, value): (std::borrow::Cow<'_, str>, Node<'_>)| match &*key {
        key if key == keys::TEXT.name => fingerprint(value, false),
        key => HASHER.hash_one((key, fingerprint(value, key == keys::WHEN.name))),
    };
    pairs.map(of_pair).fold(0, u64::wrapping_add)
}

pub(super) fn lint_copies(input: &LintInput<'_>, report: &mut Report, section: &Section<'_>) {
    let LintInput { contents, files, map, .. } = input;
    let mut firsts = FastMap::<_, usize>::default();
    for (number, item) in section.items.iter().enumerate() {
        let first = *firsts
            .entry((
                item.list as u8,
                item.of_trait,
                item.group,
                item.beat.map(|_| number),
                fingerprint(item.body, false),
            ))
            .or_insert(number);
        if first != number && !files.is_in_pack(item.body.place()) {
            let [original, copy] = [first, number].map(|at| &contents.rules[RuleId::new(at)].id);
            report.rule = Some(RuleId::new(number));
            report
                .warning("duplicate-rule", map.rules[number].head, format!("`{copy}` is a copy of `{original}`"))
                .first_at(map.rules[first].head)
                .advise("take one out, or change what was meant to differ");
        }
    }
}
