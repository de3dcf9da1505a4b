//! What the name under the cursor is, where it is declared and used, and what renaming it takes.

use std::collections::BTreeMap;

use quipwright_content::files::FileKind;
use quipwright_content::map::{FACT_SUFFIXES, Role, Space, Use};
use quipwright_content::source::{Place, Source};
use quipwright_content::{Diagnostic, Inspection, Loader, Severity};
use quipwright_lang::facts::{Name, fold};
use quipwright_lang::{is_word, reserved_because};

use crate::cli::console::counted;
use crate::prover::reach::Prover;
use crate::prover::reach::ground::Start;
use crate::scene::names_in;

/// The prefixes with which minds derive one name from another, each with the namespaces of the original and the result.
const DERIVED_PREFIXES: [(&str, Space, Space); 8] = [
    ("believed.", Space::Words, Space::Words),
    ("profile.", Space::Words, Space::Words),
    ("felt.", Space::Words, Space::Events),
    ("met.", Space::Events, Space::Events),
    ("unmet.", Space::Events, Space::Events),
    ("wants.", Space::Events, Space::Words),
    ("commanded.", Space::Events, Space::Words),
    ("status.", Space::Events, Space::Words),
];

/// Every use of a name in a project's rules and scenes. The scenes' file numbers follow those of the rules.
pub(super) struct Symbols<'a> {
    inspection: &'a Inspection,
    scenes: Vec<Source>,
    uses_in_scenes: Vec<Use>,
}

/// One use of a name, as found under the cursor.
pub(super) struct Symbol<'a> {
    pub(super) name: &'a Name,
    pub(super) place: Place,
    role: Role,
    /// A text value can refer to it, as one can to a character and cannot to a fact.
    is_value: bool,
}

/// Whether a name in this role is one that a text value can refer to.
fn names_a_value(role: Role) -> bool {
    matches!(
        role,
        Role::Speaker | Role::Character | Role::Declared(_, "a character" | "a kind" | "a thing" | "an emotion")
    )
}

impl<'a> Symbols<'a> {
    pub(super) fn new(inspection: &'a Inspection, scenes: Vec<Source>) -> Self {
        Self { inspection, uses_in_scenes: scenes.iter().flat_map(names_in).collect(), scenes }
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inspection.sources.iter().chain(&self.scenes)
    }

    pub(super) fn source(&self, place: Place) -> &Source {
        let (file, rules) = (place.file as usize, &self.inspection.sources);
        rules.get(file).unwrap_or_else(|| &self.scenes[file - rules.len()])
    }

    fn is_in_pack(&self, place: Place) -> bool {
        self.inspection.is_in_pack(place) && (place.file as usize) < self.inspection.sources.len()
    }

    fn has_minds(&self) -> bool {
        self.inspection.rulebook.as_ref().is_some_and(|rulebook| rulebook.program.minds.is_some())
    }

    fn uses(&self) -> impl Iterator<Item = &Use> {
        self.inspection.map.uses.iter().chain(&self.uses_in_scenes)
    }

    /// The uses of exactly this name, in its own namespace.
    fn uses_of(&self, symbol: &Symbol<'_>) -> impl Iterator<Item = &Use> {
        self.uses().filter(|used| used.name == *symbol.name && used.role.space() == symbol.role.space())
    }

    /// The name that the cursor is in or just after.
    pub(super) fn at(&self, file: u32, offset: usize) -> Option<Symbol<'_>> {
        let is_here = |place: Place| place.file == file && (place.start..=place.end).contains(&(offset as u32));
        let symbols = self.uses().filter(|used| is_here(used.place)).map(|used| {
            let is_value = used.role.space() == Space::Words
                && self.uses().any(|other| other.name == used.name && names_a_value(other.role));
            Symbol { name: &used.name, place: used.place, role: used.role, is_value }
        });
        symbols
            .filter(|symbol| symbol.role != Role::Text || symbol.is_value)
            .max_by_key(|symbol| (symbol.is_value, symbol.place.end as usize > offset))
    }

    /// Where the symbol's name is in this use, which may be of a name that is made from it.
    fn name_within(&self, symbol: &Symbol<'_>, used: &Use) -> Option<Place> {
        let (space, own) = (used.role.space(), symbol.role.space());
        if used.role == Role::Text && !symbol.is_value {
            return None;
        } else if used.name == *symbol.name && space == own {
            return Some(used.place);
        }

        let written = self.source(used.place).text.get(used.place.range())?;
        if !written.contains('.') || !self.has_minds() {
            return None;
        }
        let mut prefixes =
            DERIVED_PREFIXES.into_iter().chain([("", own, own)]).filter(|(_, from, to)| (*from, *to) == (own, space));
        prefixes.find_map(|(prefix, ..)| {
            let (_, rest) =
                written.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix))?;
            let mut ends = rest.match_indices('.').map(|(at, _)| at).chain([rest.len()]);
            let end = ends.find(|end| fold(&rest[..*end]) == symbol.name.folded())?;
            let fits = end == rest.len() || own == Space::Events || FACT_SUFFIXES.contains(&&*fold(&rest[end..]));
            let start = used.place.start + prefix.len() as u32;
            fits.then_some(Place { start, end: start + end as u32, ..used.place })
        })
    }

    /// Every place where the symbol's name stands, with its role there. Places in built-in packs are included.
    fn occurrences(&self, symbol: &Symbol<'_>) -> BTreeMap<Place, Role> {
        let may_hold_it = |used: &&Use| used.name.folded().contains(symbol.name.folded());
        self.uses().filter(may_hold_it).filter_map(|used| Some((self.name_within(symbol, used)?, used.role))).collect()
    }

    pub(super) fn references(&self, symbol: &Symbol<'_>, with_declarations: bool) -> Vec<Place> {
        let mut places = self.occurrences(symbol);
        places.retain(|place, role| !self.is_in_pack(*place) && (with_declarations || !role.is_declaration()));
        places.into_keys().collect()
    }

    /// A follow-up leads to the rules that answer it. What is not declared is defined where it is set or raised.
    pub(super) fn definitions(&self, symbol: &Symbol<'_>) -> Vec<Place> {
        let uses: Vec<_> = self.uses_of(symbol).filter(|used| !self.is_in_pack(used.place)).collect();
        let kinds: [&dyn Fn(Role) -> bool; 4] = [
            &|role| symbol.role == Role::FollowedUp && role == Role::Answered,
            &Role::is_declaration,
            &|role| matches!(role, Role::Written | Role::FollowedUp),
            &|role| role == Role::Answered,
        ];
        let Some(is_it) = kinds.iter().find(|is_it| uses.iter().any(|used| is_it(used.role))) else {
            return Vec::new();
        };
        uses.iter().filter(|used| is_it(used.role)).map(|used| used.place).collect()
    }

    /// The lines of a declaration, as they are written.
    fn declaration_text(&self, place: Place) -> String {
        const MAX_LINES: usize = 12;
        let source = self.source(place);
        let mut lines = source.text[source.line_around(place.start as usize).start..].lines();
        let first = lines.next().unwrap_or_default();
        let indent = first.len() - first.trim_start().len();
        let inner = lines.take_while(|line| line.len() - line.trim_start_matches(' ').len() > indent);
        let shown = [first].into_iter().chain(inner).take(MAX_LINES);
        shown.map(|line| format!("{}\n", line.get(indent..).unwrap_or_default())).collect()
    }

    /// The hover text. In Markdown, writers' text is only ever inside a fence that it cannot close.
    pub(super) fn describe(&self, symbol: &Symbol<'_>, as_markdown: bool) -> String {
        let fenced = |language: &str, text: &str| {
            if !as_markdown {
                return format!("\n\n{}", text.trim_end());
            }
            let fence = "`".repeat(text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            format!("\n\n{fence}{language}\n{}\n{fence}", text.trim_end())
        };
        let places = self.occurrences(symbol);
        let declared = self.uses_of(symbol).find(|used| used.role.is_declaration());
        let mut text = match (declared.map(|used| used.role), symbol.role.space()) {
            (Some(Role::Declared(_, what)), _) => what.to_owned(),
            (_, Space::Events) => "an event".to_owned(),
            (_, Space::Words) if symbol.is_value => "a character or a kind that is not declared".to_owned(),
            (_, Space::Words) => "a fact".to_owned(),
            _ => "not declared".to_owned(),
        };
        for (role, verb) in [
            (Role::Read, "read"),
            (Role::Written, "set"),
            (Role::Answered, "answered"),
            (Role::FollowedUp, "followed up"),
            (Role::Speaker, "a speaker"),
        ] {
            let count = places.values().filter(|own| **own == role).count();
            if count > 0 {
                text += &format!("; {verb} in {}", counted(count, "place"));
            }
        }
        if symbol.role.space() == Space::Rules
            && let Some(rulebook) = &self.inspection.rulebook
            && let Some(&rule) = rulebook.program.rule_by_id.get(symbol.name)
        {
            let start = Start::of(rulebook);
            text += &fenced("text", &Prover::new(&start).reach(&start.program().rules[rule]).to_string());
        }
        if let Some(declared) = declared
            && declared.role != Role::Declared(Space::Events, "an event")
        {
            text += &fenced("yaml", &self.declaration_text(declared.place));
        }
        text
    }

    /// Refuses a name that the engine or a built-in pack defines or uses.
    pub(super) fn check_renameable(&self, symbol: &Symbol<'_>) -> Result<(), String> {
        let is_declared = self.uses().any(|used| used.role.is_declaration() && used.name == *symbol.name);
        let is_built_in =
            symbol.role.space() == Space::Words && !is_declared && self.inspection.map.types.contains_key(symbol.name);
        let is_in_pack = self.occurrences(symbol).keys().any(|place| self.is_in_pack(*place));
        if is_built_in || is_in_pack || reserved_because(symbol.name).is_some() {
            return Err(format!("`{}` belongs to the engine or to a pack", symbol.name));
        }
        if self.occurrences(symbol).keys().any(|place| FileKind::of(&self.source(*place).name) == Some(FileKind::Yarn))
        {
            return Err(format!("`{}` is used in a Yarn file, so it has to be renamed by hand", symbol.name));
        }
        Ok(())
    }

    /// The places to put the new name in. The rules are loaded with it first, and have to be no worse for it.
    pub(super) fn rename(&self, symbol: &Symbol<'_>, new: &str, loader: &Loader) -> Result<Vec<Place>, String> {
        self.check_renameable(symbol)?;
        let (name, space) = (Name::from(new), symbol.role.space());
        let has_dots = new.contains('.') || symbol.name.as_str().contains('.');
        // A jump looks among its own rule's labels first, so a label must not take the name of a rule that one leads to.
        let is_hidden = |used: &Use| match (space, used.role) {
            (Space::Labels(rule), Role::Named(Space::Rules)) => used.rule == Some(rule),
            (Space::Rules, Role::Declared(Space::Labels(rule), _)) => {
                self.uses_of(symbol).any(|own| own.rule == Some(rule))
            }
            _ => false,
        };
        let clashes = |used: &Use| (used.role.space() == space && used.role != Role::Text) || is_hidden(used);
        let is_taken = self.uses().any(|used| used.name == name && clashes(used));
        if self.inspection.rulebook.is_none() {
            return Err("the rules have errors, so some uses may be missed; mend those first".to_owned());
        } else if !is_word(new) && (space == Space::Words || !is_word(&new.replace('-', "_"))) {
            return Err(format!("`{new}` is not a name: use letters, digits, `_` and `.`"));
        } else if space == Space::Words && name.is_world_fact() != symbol.name.is_world_fact() {
            return Err("a fact of the world starts with `world.`, and no other does".to_owned());
        } else if space == Space::Events && self.has_minds() && has_dots {
            return Err("minds know such an event by its kind and its way too, so it has to be renamed by hand".into());
        } else if name != *symbol.name && is_taken {
            return Err(format!("`{new}` is in use already"));
        }
        let (places, mut texts) = (self.references(symbol, true), BTreeMap::new());
        for place in places.iter().rev().filter(|place| !self.inspection.is_in_pack(**place)) {
            let source = self.source(*place);
            texts.entry(source.name.clone()).or_insert_with(|| source.text.clone()).replace_range(place.range(), new);
        }
        let faults = |loader: &Loader| {
            let all = loader.inspect().take_diagnostics().into_iter();
            all.filter(|found| found.severity() == Severity::Error || found.code() == "unused-translation")
                .collect::<Vec<_>>()
        };
        let edited: Vec<_> = texts.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
        let before = faults(loader);
        let after = faults(&loader.edited(&edited));
        let is_new =
            |found: &&Diagnostic| before.iter().all(|old| (old.file(), old.line()) != (found.file(), found.line()));
        match after.iter().find(is_new) {
            Some(found) if found.code() == "unused-translation" => {
                Err("lines with no `id` would lose their translations; run `quip lines tag` first".to_owned())
            }
            Some(found) => {
                Err(format!("the rules would not load: {} ({}:{})", found.message(), found.file(), found.line()))
            }
            None => Ok(places),
        }
    }
}
