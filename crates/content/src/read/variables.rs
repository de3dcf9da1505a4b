//! Reads `any` and `each`, and checks that every variable is bound.

use quipwright_lang::facts::{Name, did_you_mean, fold};
use quipwright_lang::{Among, Condition, Vocabulary, is_word, limits};
use quipwright_program::mind::Minds;
use quipwright_program::{Term, Variables};

use super::Reader;
use super::fields::Fields;
use super::state::Check;
use crate::forms::keys;
use crate::map::Role;
use crate::source::Place;
use crate::yaml::{Node, Shape};

/// Brings a list of variables into scope. The `?` may be left off here. In a map, each has a kind or a list of
/// words.
pub(super) fn bind_variables(reader: &mut Reader, list: Option<Node<'_>>) -> Vec<(Name, Among)> {
    let mut names = Vec::new();
    let listed = || list.into_iter().flat_map(Node::items);
    let plain = listed().filter(|item| item.shape() != Shape::Map).map(|item| (item, None));
    let ranged = listed().flat_map(Node::pairs).map(|(item, among)| (item, Some(among)));
    let mut items: Vec<_> = plain.chain(ranged).collect();
    items.sort_by_key(|(item, _)| item.place());
    for (item, among) in items {
        let among = match among.filter(|among| !among.is_null()) {
            Some(words) if words.shape() == Shape::List => {
                Among::Words(words.items().filter_map(|word| read_listed_word(reader, word)).collect())
            }
            Some(kind) if let Some(among) = range_of_beliefs(reader, kind) => among,
            Some(kind) => {
                match reader.read_name_as(Role::Speaker, kind, "a kind").filter(|kind| kind.folded() != "anyone") {
                    Some(kind) if let Some(things) = reader.things.get(&kind) => Among::Words(things[..].into()),
                    kind => kind.map_or(Among::Cast, Among::Kind),
                }
            }
            None => Among::Cast,
        };
        let Some(text) = item.expect_name("a variable", &mut reader.report) else { continue };
        let word = text.strip_prefix('?').unwrap_or(text);
        let name = reader.intern(&format!("?{word}"));
        if !is_word(word) {
            reader.error("bad-value", item, format!("`{text}` is not a variable such as `?friend`"));
        } else if reader.variables.bind(&name) {
            names.push((name, among));
        } else {
            reader.error("duplicate-name", item, format!("`{name}` is given twice"));
        }
    }
    names
}

/// Where there are beliefs, `belief` ranges over the speaker's, and `topic` over the hidden facts of characters that take no
/// arguments. A project's own kind of that name comes first.
fn range_of_beliefs(reader: &mut Reader, kind: Node<'_>) -> Option<Among> {
    let (minds, name) = (reader.contents.minds.as_ref()?, Name::from(kind.plain()?));
    let is_own_kind = reader.things.contains_key(&name) || reader.contents.lexicon.kinds.contains_key(&name);
    if is_own_kind || is_kind(reader, &name) || !reader.declared.contains(&minds.terms.belief_since) {
        return None;
    }
    match name.folded() {
        "belief" => Some(Among::ArgumentsOf(minds.terms.belief_since.clone())),
        "topic" => Some(Among::Words(topics(minds, &reader.contents.vocabulary))),
        _ => {
            let hint = did_you_mean(name.as_str(), ["belief"])?;
            reader.warning("unknown-character", kind, format!("no character is of the kind `{name}`")).hint(hint);
            None
        }
    }
}

fn topics(minds: &Minds, vocabulary: &Vocabulary) -> Box<[Name]> {
    let takes_none = |fact: &Name| {
        vocabulary.declaration_or_any(Some(fact)).arguments.as_ref().is_none_or(|count| count.contains(&0))
    };
    let mut topics: Vec<_> =
        minds.hidden.keys().filter(|fact| !fact.is_world_fact() && takes_none(fact)).cloned().collect();
    topics.sort_by(|left, right| left.folded().cmp(right.folded()));
    topics.into()
}

fn read_listed_word(reader: &mut Reader, node: Node<'_>) -> Option<Name> {
    let word = reader.read_name_as(Role::Text, node, "a word")?;
    if node.shape() == Shape::Plain && (reader.things.contains_key(&word) || is_kind(reader, &word)) {
        reader
            .error("bare-word", node, format!("`{word}` is a kind, but in a list it would be read as a word"))
            .hint(format!("give one kind, with no list; for the word, write `\"{word}\"`"));
    }
    Some(word)
}

pub(super) fn is_kind(reader: &Reader, name: &Name) -> bool {
    reader.contents.characters.iter().any(|character| character.kind.as_ref() == Some(name))
}

/// The `args` of an action or a goal.
pub(super) fn read_parameters(reader: &mut Reader, list: Option<Node<'_>>) -> Option<Box<Variables>> {
    let (names, among): (Vec<_>, Vec<_>) = bind_variables(reader, list).into_iter().unzip();
    if let Some(list) = list
        && names.len() > limits::VARIABLES
    {
        reader.error("limit", list, format!("there can be at most {} `args`", limits::VARIABLES));
    }
    (!names.is_empty()).then(|| Box::new(Variables { each: names.len(), names: names.into(), among: among.into() }))
}

/// Brings a rule's `each` and `any` variables into scope.
pub(super) fn read_variables(reader: &mut Reader, fields: &Fields<'_>) -> Option<Box<Variables>> {
    let mut names = bind_variables(reader, fields.get(keys::EACH));
    let each = names.len();
    names.append(&mut bind_variables(reader, fields.get(keys::ANY)));
    if let Some(place) = fields.key_place(keys::ANY).or(fields.key_place(keys::EACH))
        && names.len() > limits::VARIABLES
    {
        reader.error("limit", place, format!("a rule has at most {} variables", limits::VARIABLES));
    }
    let (names, among): (Vec<_>, Vec<_>) = names.into_iter().unzip();
    (!names.is_empty()).then(|| Box::new(Variables { names: names.into(), among: among.into(), each }))
}

/// Text with no quotes, which must not be the name of a variable, or of a fact.
pub(super) fn check_bare_word(reader: &mut Reader, word: &Name, place: Place) {
    match reader.variables.called(word) {
        Some(variable) => {
            let hint = format!("for the variable, write `{variable}`; for the text, write `\"{word}\"`");
            reader.error("bare-word", place, format!("`{word}` would be read as text")).hint(hint);
        }
        None => reader.deferred.add(Check::BareWord, word, place, &reader.report),
    }
}

fn mentions(reader: &Reader, condition: &Condition, variable: &Name) -> bool {
    let mut is_read = false;
    condition.each_fact(&mut |fact| is_read |= fact.name == *variable);
    is_read || script_mentions(reader, condition, variable)
}

fn script_mentions(reader: &Reader, condition: &Condition, variable: &Name) -> bool {
    match condition {
        Condition::Script(script) => fold(reader.contents.scripts.source(*script)).contains(variable.folded()),
        _ => condition.parts().iter().any(|part| script_mentions(reader, part, variable)),
    }
}

/// Warns if the variables range over too many combinations. It counts only the declared characters.
fn check_combinations(reader: &mut Reader, variables: &Variables, fields: &Fields<'_>) {
    let characters = &reader.contents.characters;
    let count = |among: &Among| match among {
        Among::Cast => characters.len().saturating_sub(1),
        Among::Kind(kind) => characters.iter().filter(|character| character.kind.as_ref() == Some(kind)).count(),
        Among::Words(words) => words.len(),
        Among::ArgumentsOf(_) => 1,
    };
    let combinations = variables.among.iter().map(count).fold(1, usize::saturating_mul);
    if let Some(place) = fields.first_of(&[keys::EACH, keys::ANY, keys::ARGS]).and_then(|key| fields.key_place(key))
        && combinations > limits::BINDINGS
    {
        let message =
            format!("these variables range over {combinations} combinations, and only {} are tried", limits::BINDINGS);
        let hint = "use fewer, or narrow one to a kind, as in `{?x: guard}`";
        reader.warning("too-many-combinations", place, message).advise(hint);
    }
}

/// Works out how soon each term can be tested. A variable that no term tests is an error,
/// unless there have been more than `errors`, and the term may be among them.
pub(super) fn link_terms_to_variables(
    reader: &mut Reader,
    terms: &mut [Term],
    variables: Option<&Variables>,
    fields: &Fields<'_>,
    errors: usize,
) {
    let Some(variables) = variables else { return };
    let was_read_whole = reader.report.errors() == errors;
    check_combinations(reader, variables, fields);
    for (position, variable) in variables.names.iter().enumerate() {
        let mut is_tested = false;
        for term in terms.iter_mut().filter(|term| mentions(reader, &term.condition, variable)) {
            (term.needs, is_tested) = (position as u8 + 1, true);
        }
        let key = if position < variables.each { keys::EACH } else { keys::ANY };
        let is_loose = !is_tested && was_read_whole && matches!(variables.among[position], Among::Cast);
        if is_loose && let Some(list) = fields.get_if_allowed(key) {
            reader
                .error("unbound-variable", list, format!("no condition under `when` says who `{variable}` is"))
                .hint(format!("test it, as in `friend({variable})`; for anybody at all, write `has {variable}`"));
        }
    }
}

/// How many variables a list such as `args` names, without binding or checking them.
pub(super) fn count_variables(list: Node<'_>) -> usize {
    list.items().filter(|item| !item.is_null()).map(|item| item.pairs().count().max(1)).sum()
}
