//! Loads rule files, for a game or for writers' tools.

use quipwright_lang::facts::Name;
use quipwright_program::Program;

use super::files::{FileKind, Raw};
use super::map::SourceMap;
use super::read::{File, ReadOutput, read_program};
use super::report::Report;
use super::source::{Place, Source};
use super::{Diagnostic, LoadError, Loader, Rulebook, compiled};

const NOT_SOURCE: &str =
    "a compiled pack can only be played, and by itself; give the rule files that it was built from";

impl Loader {
    pub(super) fn load_rule_files(&self, layers: Vec<Vec<Raw>>) -> Result<Rulebook, LoadError> {
        let (sources, _, ReadOutput { contents, report, .. }) = self.read(layers, None);
        let is_refused = report.stops_the_load();
        let diagnostics = report.finish(&sources, |rule| contents.id_of(rule));
        if is_refused {
            return Err(LoadError::new(diagnostics));
        }
        drop(sources);
        Ok(Rulebook::new(Program::new(contents), diagnostics))
    }

    #[doc(hidden)]
    pub fn inspect(&self) -> Inspection {
        let (sources, files, ReadOutput { contents, report, map }) =
            self.read(self.read_layers(), Some(SourceMap::default()));
        let ids = contents.rules.iter().map(|rule| rule.id.clone()).collect();
        let rulebook = (report.errors() == 0).then(|| Rulebook::new(Program::new(contents), Vec::new()));
        let layers = files.iter().map(|file| file.layer).collect();
        Inspection { sources, layers, map: map.unwrap_or_default(), rulebook, report, ids }
    }

    fn read(&self, layers: Vec<Vec<Raw>>, map: Option<SourceMap>) -> (Vec<Source>, Vec<File>, ReadOutput) {
        let mut report = Report::default();
        let (mut sources, mut files) = (Vec::new(), Vec::new());
        for (layer, content) in layers.into_iter().enumerate() {
            for (name, bytes) in content {
                let bytes = bytes.and_then(|bytes| {
                    if compiled::is_pack(&name, &bytes) { Err(NOT_SOURCE.to_owned()) } else { Ok(bytes) }
                });
                let kind = FileKind::of(&name).unwrap_or(FileKind::Rules);
                let (source, is_readable) = Source::decode(sources.len(), name, bytes, &mut report);
                files.push(File { layer, kind, is_readable });
                sources.push(source);
            }
        }
        sources.extend(super::packs::sources(sources.len()));
        let read = read_program(&sources, &files, self.functions.clone(), report, map);
        (sources, files, read)
    }
}

/// A load that keeps what writers' tools need, and that gets as far as it can.
pub struct Inspection {
    /// The project's own files, and then the built-in packs.
    pub sources: Vec<Source>,
    /// The layer of each of the project's own files.
    pub layers: Vec<usize>,
    pub map: SourceMap,
    /// Present unless an error left a gap in it.
    pub rulebook: Option<Rulebook>,
    pub report: Report,
    ids: Vec<Name>,
}

impl Inspection {
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.report).finish(&self.sources, |rule| Some(self.ids.get(rule.index())?.to_string()))
    }

    pub fn is_in_pack(&self, place: Place) -> bool {
        place.file as usize >= self.layers.len()
    }
}
