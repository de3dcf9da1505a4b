//! Finds and decodes script files.

use std::path::{Path, PathBuf};

use quipwright_content::encoding::decode;
use quipwright_content::files::{self, folder_of};
use quipwright_content::source::{Place, Source};
use quipwright_lang::limits;

use super::Parser;
use crate::talker::tokens::{Token, Tokens};

impl Parser {
    pub(super) fn file(&mut self, path: &Path, depth: usize) {
        if !self.included.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
            return;
        }
        let number = self.sources.len();
        self.sources.push(None);
        let source = self.read(path, number);
        // After an error in this file, the one that includes it is still read.
        _ = self.items(&mut Tokens::new(&source), path, depth);
        self.sources[number] = Some(source);
    }

    fn read(&mut self, path: &Path, number: usize) -> Source {
        let (name, bytes) = files::read(path);
        let bytes = bytes.unwrap_or_else(|cause| {
            self.report.error("unreadable", Place::whole_file(number as u32), cause);
            Vec::new()
        });
        if bytes.len() > limits::FILE_BYTES {
            return Source::decode(number, name, Ok(bytes), &mut self.report).0;
        }
        let (text, is_exact) = decode(bytes.clone());
        if is_exact {
            return Source::new(number, name, text);
        }
        // These files mix encodings, so each line is judged by itself.
        let lines = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).split_inclusive(|byte| *byte == b'\n');
        let as_text = |line| {
            std::str::from_utf8(line)
                .map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(line).0, Into::into)
        };
        let source = Source::new(number, name, lines.clone().map(as_text).collect());
        let good_lines = lines.take_while(|line| std::str::from_utf8(line).is_ok()).count();
        let start: usize = source.text.split_inclusive('\n').take(good_lines).map(str::len).sum();
        let at = start + source.text[start..].find(|character: char| !character.is_ascii()).unwrap_or(0);
        let message = "this file is not UTF-8; lines like this one were read as Windows-1252";
        self.report.warning("encoding", source.place(at..at + 1), message);
        source
    }

    /// Valve looks under the game's `scripts` folder. For a mod laid out otherwise, the root
    /// script's folder and the one above it are tried, and then the including file's own.
    pub(super) fn include(&mut self, wanted: &Token, from: &Path, depth: usize) {
        if depth == limits::NESTING {
            self.report.error("limit", wanted.place, format!("includes are nested more than {} deep", limits::NESTING));
            return;
        }
        let parts: Vec<_> = wanted.text.split(['/', '\\']).filter(|part| !part.is_empty() && *part != ".").collect();
        let is_scripts = |folder: &&Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("scripts"));
        let home = folder_of(&self.root);
        let above = home.join("..");
        let bases = [home.ancestors().find(is_scripts), Some(&above), Some(home)];
        let beside = || find_ignoring_case(folder_of(from), &parts[parts.len().saturating_sub(1)..]);
        let found = bases.into_iter().flatten().find_map(|base| find_ignoring_case(base, &parts)).or_else(beside);
        if let Some(path) = found {
            return self.file(&path, depth + 1);
        }
        let message = format!("cannot find `{}`, so nothing in it is imported", wanted.text);
        let advice = "an include is looked for under the game's `scripts` folder";
        self.report.warning("missing-include", wanted.place, message).advise(advice);
    }
}

fn find_ignoring_case(base: &Path, parts: &[&str]) -> Option<PathBuf> {
    let mut path = base.to_owned();
    for part in parts {
        let names = std::fs::read_dir(&path).ok()?.flatten().map(|entry| entry.file_name());
        let matching = names.filter(|name| name.eq_ignore_ascii_case(part));
        path.push(matching.min_by_key(|name| (name != part, name.clone()))?);
    }
    path.is_file().then_some(path)
}
