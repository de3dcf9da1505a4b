//! What a sheet tells of each line, whatever its format, and how a spreadsheet's columns are found again.

use quipwright_content::report::Report;
use quipwright_content::source::Place;
use quipwright_lang::Locale;
use quipwright_lang::facts::Name;

use super::{Row, version_of};
use crate::catalogue::{Catalogue, Entry, FactGuide, PLAYER, is_player};

/// One column of a sheet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Column {
    Id,
    Speaker,
    Context,
    Note,
    Source,
    Translation,
    Stale,
    Locale,
    Version,
    Listener,
    Before,
    Scene,
    Character,
    Limit,
    Facts,
}

impl Column {
    /// In the order of CSV. Programs may count its columns, so a new one goes last.
    pub(super) const ALL: [(Self, &str); 15] = [
        (Self::Id, "id"),
        (Self::Speaker, "speaker"),
        (Self::Context, "context"),
        (Self::Note, "note"),
        (Self::Source, "source"),
        (Self::Translation, "translation"),
        (Self::Stale, "stale"),
        (Self::Locale, "locale"),
        (Self::Version, "version"),
        (Self::Listener, "listener"),
        (Self::Before, "before"),
        (Self::Scene, "scene"),
        (Self::Character, "character"),
        (Self::Limit, "limit"),
        (Self::Facts, "facts"),
    ];

    pub(super) fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// The cells of a sheet for one locale.
pub(crate) struct Table<'a> {
    pub(crate) catalogue: &'a Catalogue<'a>,
    pub(super) locale: Option<&'a Locale>,
    guide: FactGuide<'a>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(catalogue: &'a Catalogue<'a>, locale: Option<&'a Locale>) -> Self {
        Self { catalogue, locale, guide: FactGuide::new(catalogue.program, catalogue.map) }
    }

    pub(crate) fn cell(&self, entry: &Entry<'_>, column: Column) -> String {
        const MOST_DESCRIBED: usize = 3;
        let translation = entry.translation.map_or("", |site| &site.text);
        match column {
            Column::Id => entry.id.clone(),
            Column::Speaker => entry.speakers.listed(),
            Column::Context => entry.context.clone(),
            Column::Note => entry.note.unwrap_or_default().to_owned(),
            Column::Source => entry.words.unwrap_or_default().to_owned(),
            Column::Translation => translation.to_owned(),
            Column::Stale => entry.stale_source().map_or(String::new(), |old| format!("was: {old}")),
            Column::Locale => self.locale.map_or(String::new(), |locale| locale.tag.clone()),
            Column::Version => version_of(translation),
            Column::Listener if entry.line.is_some() && entry.setting.listeners.is_empty() => "anyone".to_owned(),
            Column::Listener if !entry.setting.likely_listeners.is_empty() => {
                let likely = &entry.setting.likely_listeners;
                let others = entry.setting.listeners.filtered(|name| !likely.contains(name));
                format!("probably {}; or {}", likely.listed(), others.listed())
            }
            Column::Listener => match entry.setting.listeners.only() {
                Some(who) if who != PLAYER && is_player(&who.into(), self.catalogue.program) => {
                    format!("{who} (the player)")
                }
                _ => entry.setting.listeners.listed(),
            },
            Column::Before => self.catalogue.cue_of(entry).map_or(String::new(), |cue| {
                let others = if entry.setting.before.len() > 1 { " (or another line)" } else { "" };
                format!("{}: {}{others}", cue.speakers.only().unwrap_or("someone"), cue.words.unwrap_or_default())
            }),
            Column::Scene => self.catalogue.scene_note(entry).unwrap_or_default().to_owned(),
            Column::Character if entry.speakers.iter().len() > MOST_DESCRIBED => String::new(),
            Column::Character => {
                let note = |who: &str| {
                    let name = Name::from(who);
                    let player = is_player(&name, self.catalogue.program).then_some("The player's character.");
                    let parts: Vec<_> =
                        player.into_iter().chain(self.catalogue.map.notes.get(&name).map(|own| &**own)).collect();
                    (!parts.is_empty()).then(|| format!("{who}: {}", parts.join(" ")))
                };
                entry.speakers.iter().filter_map(note).collect::<Vec<_>>().join("\n")
            }
            Column::Limit => entry.max_length.map_or(String::new(), |most| format!("{most} letters")),
            Column::Facts => {
                self.guide.describe(entry).iter().map(|own| format!("{own}.")).collect::<Vec<_>>().join(" ")
            }
        }
    }

    /// For a format with notes in place of columns: one for each cell that is not empty, such as `speaker: mara`.
    pub(super) fn notes(&self, entry: &Entry<'_>) -> Vec<String> {
        use Column::{Before, Character, Context, Facts, Limit, Listener, Note, Scene, Speaker, Version};
        let cells = [Speaker, Listener, Before, Note, Scene, Character, Limit, Facts, Context]
            .map(|own| (own.name(), self.cell(entry, own)));
        let last =
            [("was", entry.stale_source().unwrap_or_default().to_owned()), (Version.name(), self.cell(entry, Version))];
        cells
            .into_iter()
            .chain(last)
            .filter(|(_, cell)| !cell.is_empty())
            .map(|(name, cell)| format!("{name}: {cell}"))
            .collect()
    }
}

/// The version among the notes of one line.
pub(super) fn version_in<'a>(notes: impl Iterator<Item = &'a str>) -> Option<String> {
    // A tool may join the notes into one.
    let versions = notes.flat_map(str::lines).filter_map(|note| note.trim().strip_prefix("version: "));
    versions.last().map(|version| version.trim().to_owned())
}

/// Where the columns that an import reads are in a spreadsheet.
pub(super) struct Header {
    positions: [Option<usize>; Column::ALL.len()],
    /// It is one of Yarn Spinner's string tables, which have their own names for two columns.
    pub(super) is_yarn: bool,
    repeated: Option<&'static str>,
}

impl Header {
    /// How many rows of titles can stand above it.
    pub(super) const TITLE_ROWS: usize = 100;

    /// `None` unless the cells name the two columns that matter.
    pub(super) fn of<'c>(cells: impl Iterator<Item = &'c str> + Clone) -> Option<Self> {
        const READ: [Column; 6] =
            [Column::Id, Column::Source, Column::Translation, Column::Stale, Column::Locale, Column::Version];
        const YARN: [(Column, &str); 3] =
            [(Column::Id, "id"), (Column::Translation, "text"), (Column::Locale, "language")];
        let is_called = |cell: &str, name: &str| name.eq_ignore_ascii_case(cell.trim().trim_matches('"'));
        let has = |names: &[&str]| names.iter().all(|name| cells.clone().any(|cell| is_called(cell, name)));
        let is_yarn = !has(&["id", "translation"]);
        if is_yarn && !has(&["id", "text", "lineNumber"]) {
            return None;
        }
        let columns = if is_yarn { &YARN[..] } else { &READ.map(|column| (column, column.name())) };
        let mut header = Self { positions: Default::default(), is_yarn, repeated: None };
        for (position, cell) in cells.enumerate() {
            if let Some((column, name)) = columns.iter().find(|(_, name)| is_called(cell, name))
                && header.positions[*column as usize].replace(position).is_some()
            {
                header.repeated = Some(name);
            }
        }
        Some(header)
    }

    pub(super) fn report_missing(file: u32, report: &mut Report) {
        report
            .error("bad-sheet", Place::whole_file(file), "no row has the column names `id` and `translation`")
            .advise("keep the header that `quip lines export` wrote");
    }

    pub(super) fn check(&self, place: Place, report: &mut Report) {
        if let Some(name) = self.repeated {
            report.error("bad-sheet", place, format!("there are two columns called `{name}`"));
        }
    }

    pub(super) fn position(&self, column: Column) -> Option<usize> {
        self.positions[column as usize]
    }

    /// `cell_at` gives the text at a position in the row.
    pub(super) fn row<'c>(&self, cell_at: impl Fn(usize) -> &'c str, place: Place) -> Row {
        let cell = |column| self.position(column).map(&cell_at);
        let word = |column| cell(column).map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned);
        Row {
            id: word(Column::Id).unwrap_or_default(),
            source: cell(Column::Source).filter(|words| !words.is_empty()).map(str::to_owned),
            text: cell(Column::Translation).unwrap_or_default().to_owned(),
            is_unconfirmed: cell(Column::Stale).is_none_or(|stale| !stale.trim().is_empty()),
            is_converted: false,
            locale: word(Column::Locale),
            version: word(Column::Version),
            place,
        }
    }
}
