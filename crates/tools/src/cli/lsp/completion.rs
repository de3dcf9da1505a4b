//! Finds what could be typed at the cursor: the keys of the format, and the names in the project.

use std::collections::BTreeMap;
use std::path::Path;

use gen_lsp_types::CompletionItemKind as Kind;
use quipwright_content::Inspection;
use quipwright_content::forms::{self, ALLOWABLE, Key, ValueShape, sorts};
use quipwright_content::map::{Role, Space, Use};
use quipwright_content::packs::PACKS;
use quipwright_content::source::Place;
use quipwright_lang::facts::{FactType, Name, NameMap, fold};
use quipwright_program::RuleId;

use super::cursor::CursorContext;

/// One thing that could be typed at the cursor.
pub(in crate::cli) struct Candidate {
    pub(in crate::cli) label: String,
    /// A key of the format is a `Property`, a fact is a `Variable` and a character is a `Class`.
    pub(super) kind: Kind,
    /// What it is, in a few words, or nothing.
    pub(in crate::cli) detail: &'static str,
}

/// What to offer at a cursor.
pub(in crate::cli) struct Completion<'t> {
    /// The part of a name that has been typed, which a candidate replaces.
    pub(in crate::cli) prefix: &'t str,
    pub(in crate::cli) candidates: Vec<Candidate>,
    /// There were too many, so the editor has to ask again as more is typed.
    pub(in crate::cli) is_incomplete: bool,
    /// The cursor is in or just after a key.
    has_colon: bool,
}

impl<'t> Completion<'t> {
    /// `None` inside a comment.
    pub(in crate::cli) fn at(text: &'t str, offset: usize, path: &Path, inspections: &[&Inspection]) -> Option<Self> {
        const MAX_ITEMS: usize = 500;
        let context = CursorContext::at(text, offset)?;
        let (prefix, mut found) = (typed_prefix(&context), candidates(&context, (path, offset), inspections));
        // The editor filters a short list itself.
        let is_incomplete = found.len() > MAX_ITEMS;
        if is_incomplete {
            found.retain(|folded, _| folded.contains(&*fold(prefix)));
        }
        let has_colon = skip_key(&text[offset..]).is_some();
        Some(Self { prefix, candidates: found.into_values().take(MAX_ITEMS).collect(), is_incomplete, has_colon })
    }

    pub(in crate::cli) fn text_to_insert(&self, Candidate { label, kind, .. }: &Candidate) -> String {
        if *kind == Kind::Property && !self.has_colon { format!("{label}: ") } else { label.clone() }
    }
}

/// What follows the key that `rest` starts in or just after, or `None` if there is no such key.
pub(super) fn skip_key(rest: &str) -> Option<&str> {
    let after = rest.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    if after.starts_with(':') { Some(after) } else { None }
}

/// Candidates by case-folded label, so that each name is offered once.
type Candidates = BTreeMap<String, Candidate>;

fn is_name_character(letter: char) -> bool {
    letter.is_alphanumeric() || "_.".contains(letter)
}

/// The part of a name that has been typed. A dash is part of it only in a diagnostic's code or a pack's name.
pub(super) fn typed_prefix<'t>(context: &CursorContext<'t>) -> &'t str {
    let has_dashes = context.path.last().is_some_and(|key| ["allow", "use", "pack"].contains(&&*fold(key)));
    &context.typed
        [context.typed.trim_end_matches(|letter| is_name_character(letter) || (has_dashes && letter == '-')).len()..]
}

/// The keys that the format allows at the cursor.
pub(super) fn keys_at(context: &CursorContext<'_>) -> impl Iterator<Item = Key> {
    let holds = if context.could_be_key { forms::under(&context.path) } else { Vec::new() };
    let shapes = holds.into_iter().filter_map(|one| if let ValueShape::Form(form) = one { Some(form) } else { None });
    shapes.flat_map(forms::keys_of)
}

/// Collects the candidates for one request. Of two with the same label, the first stays.
struct Completer<'a> {
    inspections: &'a [&'a Inspection],
    /// The file, and the offset in it.
    cursor: (&'a Path, usize),
    /// The part of a name that has been typed.
    prefix: &'a str,
    candidates: Candidates,
}

fn candidates(context: &CursorContext<'_>, cursor: (&Path, usize), inspections: &[&Inspection]) -> Candidates {
    let mut completer = Completer { inspections, cursor, prefix: typed_prefix(context), candidates: Candidates::new() };
    let before = &context.typed[..context.typed.len() - completer.prefix.len()];
    if before.is_empty() {
        for key in keys_at(context) {
            completer.add(key.name, Kind::Property, key.meaning);
        }
    }
    for holds in forms::under(&context.path) {
        match holds {
            ValueShape::Map(sort, _) if context.could_be_key => completer.add_sort(sort, before),
            ValueShape::Text(sort) if context.could_be_value => completer.add_sort(sort, before),
            ValueShape::OneOf(words) if context.could_be_value => completer.add_words(words, Kind::Value),
            _ => {}
        }
    }
    completer.candidates
}

impl Completer<'_> {
    fn add(&mut self, label: &str, kind: Kind, detail: &'static str) {
        let candidate = || Candidate { label: label.to_owned(), kind, detail };
        self.candidates.entry(fold(label).into_owned()).or_insert_with(candidate);
    }

    fn add_words(&mut self, words: &[&str], kind: Kind) {
        for word in words {
            self.add(word, kind, "");
        }
    }

    /// Adds the names that the project uses in a wanted role, spelled as they are declared.
    fn add_uses(&mut self, kind: Kind, is_wanted: impl Fn(Role) -> bool) {
        let uses =
            || self.inspections.iter().flat_map(|inspection| &inspection.map.uses).filter(|used| is_wanted(used.role));
        // A name that is used once and never declared is likely to be the half-typed one itself.
        let is_half_typed = uses().filter(|used| used.name.as_str() == self.prefix).count() <= self.inspections.len();
        let (declared, others): (Vec<&Use>, Vec<_>) = uses().partition(|used| used.role.is_declaration());
        let others = others.into_iter().filter(|used| !is_half_typed || used.name.as_str() != self.prefix);
        let mut seen = NameMap::default();
        for used in declared.into_iter().chain(others).collect::<Vec<_>>() {
            if seen.insert(used.name.clone(), ()).is_none() {
                self.add(used.name.as_str(), kind, if let Role::Declared(_, what) = used.role { what } else { "" });
            }
        }
    }

    fn add_declared(&mut self, kind: Kind, kinds: &[&str]) {
        self.add_uses(kind, |role| matches!(role, Role::Declared(_, what) if kinds.contains(&what)));
    }

    /// Adds the labels of the rule that the cursor is in.
    fn add_labels(&mut self) {
        let (path, offset) = self.cursor;
        for Inspection { map, sources, .. } in self.inspections {
            let is_before =
                |place: Place| Path::new(&sources[place.file as usize].name) == path && place.start as usize <= offset;
            let starts = RuleId::all().zip(&map.rules).filter(|(_, site)| is_before(site.whole));
            let Some((rule, _)) = starts.max_by_key(|(_, site)| site.whole.start) else { continue };
            for label in
                map.uses.iter().filter(|used| used.role.is_declaration() && used.role.space() == Space::Labels(rule))
            {
                self.add(label.name.as_str(), Kind::Reference, "a label");
            }
        }
    }

    fn add_facts(&mut self) {
        let kinds = ["a fact", "a resource", "an emotion", "a mood", "a trait", "a role"];
        self.add_uses(Kind::Variable, |role| {
            matches!(role, Role::Read | Role::Written)
                || matches!(role, Role::Declared(_, what) if kinds.contains(&what))
        });
        for name in self.inspections.iter().flat_map(|inspection| inspection.map.types.keys()) {
            self.add(name.as_str(), Kind::Variable, "a fact");
        }
        self.add_words(&["who", "from"], Kind::Variable);
    }

    /// Adds what can stand in a sort of text, as [`forms`] names it. `before` is the text in front of the typed prefix.
    fn add_sort(&mut self, sort: &str, before: &str) {
        match sort {
            sorts::FLAG => self.add_words(&["true", "false"], Kind::Value),
            sorts::DIAGNOSTIC_CODE => self.add_words(&ALLOWABLE, Kind::Value),
            sorts::PACK_NAME => self.add_words(&PACKS.map(|(name, _)| name), Kind::Reference),
            sorts::EVENT_NAME => self.add_uses(Kind::Event, |role| role.space() == Space::Events),
            sorts::TASK_NAME => self.add_declared(Kind::Event, &["an action", "a goal"]),
            sorts::GROUP_NAME => self.add_declared(Kind::Reference, &["a group of lines"]),
            sorts::JUMP_TARGET => {
                self.add_labels();
                self.add_declared(Kind::Reference, &["a rule"]);
            }
            sorts::EMOTION_NAME => self.add_declared(Kind::Variable, &["an emotion"]),
            sorts::TRAIT_NAME => self.add_declared(Kind::Variable, &["a trait"]),
            sorts::ROLE_NAME => self.add_declared(Kind::Variable, &["a role"]),
            sorts::SPEAKER if !before.ends_with('$') => self.add_uses(Kind::Class, |role| {
                matches!(role, Role::Speaker | Role::Declared(_, "a character" | "a kind"))
            }),
            sorts::WORDS if before.rfind('{') <= before.rfind('}') => {}
            sorts::RHAI
                if !["get", "set", "has", "forget"].iter().any(|verb| before.ends_with(&format!("{verb}(\""))) => {}
            sorts::SPEAKER | sorts::FACT_NAME | sorts::WORDS | sorts::RHAI | sorts::EXPRESSION => self.add_facts(),
            sorts::CONDITION | sorts::EFFECT => self.add_to_formula(before, sort == sorts::CONDITION),
            _ => {}
        }
    }

    /// Adds what can follow `before` in a condition or an effect.
    fn add_to_formula(&mut self, before: &str, is_condition: bool) {
        let before = before.trim_end();
        if fold(before).ends_with("played(") {
            return self.add_declared(Kind::Reference, &["a rule"]);
        }
        let open_bracket = before.rsplit_once('(').filter(|(_, items)| !items.contains(')'));
        let list = open_bracket.and_then(|(head, _)| head.trim_end().strip_suffix(" in"));
        let before_equals = before.strip_suffix('=').map(|head| head.trim_end_matches(['=', '!']));
        let compared = list.or(before_equals.filter(|head| !head.ends_with(['<', '>', '+', '-', '*'])));
        if let Some(head) = compared
            && !before.ends_with('$')
        {
            let head = head.trim_end().trim_end_matches(" not");
            return self.add_values_of(&Name::from(&head[head.trim_end_matches(is_name_character).len()..]));
        }
        self.add_facts();
        if !before.ends_with("->") {
            self.add_declared(Kind::Class, &["a character"]);
        }
        if is_condition && !before.ends_with("->") && !before.ends_with('$') {
            self.add_declared(Kind::Variable, &["a named condition"]);
            self.add_words(&["and", "or", "not", "in", "has", "played"], Kind::Keyword);
        }
    }

    fn add_values_of(&mut self, fact: &Name) {
        let declared = self.inspections.iter().find_map(|inspection| inspection.map.types.get(fact));
        match declared {
            _ if fact.folded() == "on" => self.add_sort("event", ""),
            Some(FactType::OneOf(options)) => {
                for option in options.iter() {
                    self.add(&option.to_string(), Kind::Value, "");
                }
            }
            Some(FactType::Flag) => self.add_sort("flag", ""),
            Some(FactType::Number) => {}
            _ => self.add_declared(Kind::Class, &["a character", "a thing"]),
        }
    }
}
