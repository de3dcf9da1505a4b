//! Where a scene file uses the names of the rules, so that renaming one reaches it.

use quipwright_content::map::{Role, Space, Use};
use quipwright_content::report::Report;
use quipwright_content::source::Source;
use quipwright_content::yaml::{Node, Tree};

/// `role_of` is given each word's position and the text before it.
fn add_words(node: Node<'_>, role_of: impl Fn(usize, &str) -> Option<Role>, uses: &mut Vec<Use>) {
    let text = node.text().unwrap_or_default();
    let words =
        text.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)).filter(|word| !word.is_empty());
    for (position, word) in words.enumerate() {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        if let Some(role) = role_of(position, text[..start].trim_end()) {
            uses.push(Use { name: word.into(), role, place: node.place_of(start..start + word.len()), rule: None });
        }
    }
}

fn fact_or_value(before: &str) -> Role {
    if before.ends_with(['=', '(', ',', '"']) { Role::Text } else { Role::Named(Space::Words) }
}

/// The role of a word under `do`, which has an action and then its arguments.
fn role_in_action(position: usize, before: &str) -> Option<Role> {
    Some(if position == 0 || before.ends_with("action=") { Role::Named(Space::Events) } else { Role::Text })
}

fn role_in_command(before: &str) -> Option<Role> {
    let command = before.rsplit(';').next().unwrap_or(before).to_ascii_lowercase();
    let words: Vec<_> = command.split_whitespace().collect();
    match if words.first() == Some(&"repeat") { words.get(2..)? } else { &words } {
        [] | ["choose" | "tag" | "locale" | "wait" | "wait_for_finished", ..] => None,
        ["raise" | "event"] | ["report", _] => Some(Role::Named(Space::Events)),
        ["force"] => Some(Role::Named(Space::Rules)),
        _ => Some(fact_or_value(before)),
    }
}

pub(crate) fn names_in(source: &Source) -> Vec<Use> {
    let (tree, mut uses) = (Tree::parse(source, &mut Report::default()), Vec::new());
    let scenes = tree.iter().flat_map(Tree::documents).flat_map(Node::items);
    for step in scenes.filter_map(|scene| scene.given("steps")).flat_map(Node::items) {
        add_words(step, |_, before| role_in_command(before), &mut uses);
        for (key, list) in step.given("expect").into_iter().flat_map(Node::pairs) {
            for item in list.items() {
                match key.text().unwrap_or_default().to_ascii_lowercase().as_str() {
                    "rule" | "applies" if let Some(id) = item.text() => {
                        let place = item.place_of(0..id.len());
                        uses.push(Use { name: id.into(), role: Role::Named(Space::Rules), place, rule: None });
                    }
                    "do" => add_words(item, role_in_action, &mut uses),
                    "who" | "cut_off" | "facts" | "that" => {
                        add_words(item, |_, before| Some(fact_or_value(before)), &mut uses)
                    }
                    _ => {}
                }
            }
        }
    }
    uses
}
