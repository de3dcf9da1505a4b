//! Reads, checks and writes the file that the page's editor has open. Only the project's own files can be.

use std::collections::BTreeMap;
use std::path::Path;

use quipwright_content::files::{self, FileKind, Raw};
use quipwright_content::{Diagnostic, Loader};
use quipwright_lang::Error;
use quipwright_lang::facts::stable_hash;
use serde_json::{Value as Json, json};

use super::project::Project;
use crate::cli::lsp::completion::Completion;
use crate::cli::lsp::quick_check;
use crate::prover::check::check;
use crate::scene::read_scenes;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A file as it is stored. One that has yet to be made has no text.
struct StoredFile(Option<String>);

impl StoredFile {
    fn read(project: &Project, file: &str) -> Result<Self, Error> {
        let refused = |cause: &str| Error::new(format!("`{file}` cannot be edited here: {cause}"));
        let files = project.source.read();
        match files.layers.into_iter().flatten().chain(files.scenes).find(|(name, _)| name == file) {
            Some((_, bytes)) => {
                let text = String::from_utf8(bytes.map_err(|cause| refused(&cause))?).ok();
                Ok(Self(Some(text.filter(|text| !text.contains('\0')).ok_or_else(|| refused("it is not in UTF-8"))?)))
            }
            None if project.source.new_rule_file().is_some_and(|new| files::name_of(&new) == file) => Ok(Self(None)),
            None => Err(refused("it is not one of the project's files, or has been moved")),
        }
    }

    /// It differs after any change.
    fn version(&self) -> Option<String> {
        self.0.as_ref().map(|text| format!("{:x}", stable_hash(text)))
    }

    fn for_editing(&self) -> String {
        let text = self.0.as_deref().unwrap_or_default();
        text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n").replace('\r', "\n")
    }

    /// With this file's byte order mark and line ends, so that only the lines that were edited differ.
    fn in_same_style(&self, text: &str) -> String {
        let old = self.0.as_deref().unwrap_or_default();
        let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        [mark, &text.replace('\n', if old.contains("\r\n") { "\r\n" } else { "\n" })].concat()
    }
}

/// A built-in pack can be read, and not changed.
pub(super) fn open(project: &Project, file: &str) -> Result<Json, Error> {
    let inspection = &project.loaded.inspection;
    if let Some(pack) = inspection.sources.iter().skip(inspection.layers.len()).find(|source| source.name == file) {
        return Ok(json!({ "text": pack.text, "version": null, "is_pack": true }));
    }
    let stored = StoredFile::read(project, file)?;
    Ok(json!({ "text": stored.for_editing(), "version": stored.version(), "is_pack": false }))
}

/// `version` is that of the text which was edited. If the file is no longer that, it is left alone.
pub(super) fn save(project: &mut Project, file: &str, text: &str, version: Option<String>) -> Result<Json, Error> {
    let stored = StoredFile::read(project, file)?;
    if stored.version() != version {
        return Err(Error::new(format!("`{file}` has changed on disk since you opened it, so it was not saved")));
    }
    let text = stored.in_same_style(text);
    project.source.write(file, &text, stored.0.is_none())?;
    Ok(json!({ "version": StoredFile(Some(text)).version() }))
}

fn findings_with(project: &Project, (file, text): (&str, &str)) -> Vec<Diagnostic> {
    let (loaded, edited): (_, Raw) = (&project.loaded, (file.to_owned(), Ok(text.into())));
    if FileKind::of(file) == Some(FileKind::Scene) {
        return read_scenes(edited, &loaded.rulebook).err().unwrap_or_default();
    }
    if quick_check::is_large(&loaded.inspection) {
        let texts = BTreeMap::from([(file.to_owned(), text)]);
        return quick_check::diagnose(&loaded.inspection, &loaded.findings, &texts).remove(file).unwrap_or_default();
    }
    let loader = Loader::of_layers(project.files.layers.clone()).edited(&[(file.to_owned(), text.into())]);
    check(&mut loader.inspect(), &|| false).unwrap_or_default()
}

/// What `check` would find in the file, were it saved with this text. Columns count UTF-16 units from 0, as the page does.
pub(super) fn diagnose(project: &Project, file: &str, text: &str) -> Json {
    let marked = |finding: &Diagnostic| {
        let (line, mut shown) = (&finding.at.text, json!(finding));
        let column = |offset: usize| line.get(..offset).unwrap_or(line).encode_utf16().count();
        shown["columns"] = json!([column(finding.at.marked.start), column(finding.at.marked.end)]);
        shown
    };
    let findings = findings_with(project, (file, text));
    json!({ "findings": findings.iter().filter(|finding| finding.file() == file).map(marked).collect::<Vec<_>>() })
}

/// What could be typed between two parts of a file's text.
pub(super) fn complete(project: &Project, file: &str, before: &str, after: &str) -> Json {
    let text = [before, after].concat();
    let found = Completion::at(&text, before.len(), Path::new(file), &[&project.loaded.inspection]);
    let Some(found) = found.filter(|_| FileKind::of(file) == Some(FileKind::Rules)) else {
        return json!({ "prefix": "", "options": [] });
    };
    let options = found.candidates.iter();
    let options =
        options.map(|one| json!({ "label": one.label, "detail": one.detail, "apply": found.text_to_insert(one) }));
    json!({ "prefix": found.prefix, "options": options.collect::<Vec<_>>() })
}
