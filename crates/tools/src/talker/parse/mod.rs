//! Reads a root script and all that it includes, as Valve's loader would.

mod criteria;
mod groups;
mod includes;
mod rules;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use quipwright_content::report::Report;
use quipwright_content::source::Source;

use super::script::{Script, number};
use super::tokens::{Token, Tokens};

/// The state of reading one root script, which its includes share.
#[derive(Default)]
struct Parser {
    script: Script,
    report: Report,
    /// A file's slot is empty while it is being read.
    sources: Vec<Option<Source>>,
    root: PathBuf,
    included: HashSet<PathBuf>,
    // These three are keyed by names in lower case.
    symbols: HashMap<String, f64>,
    criteria: HashMap<String, usize>,
    groups: HashMap<String, usize>,
}

/// A file is in a dialect that cannot be imported. The error has been reported, and the rest of the file is skipped.
struct UnknownDialect;

pub(super) fn parse(root: &Path) -> (Script, Vec<Source>, Report) {
    let mut parser = Parser { report: Report::unlimited(), root: root.to_owned(), ..Parser::default() };
    parser.file(root, 0);
    parser.link_groups();
    (parser.script, parser.sources.into_iter().flatten().collect(), parser.report)
}

impl Parser {
    /// Reads the top-level items of one file.
    fn items(&mut self, tokens: &mut Tokens<'_>, path: &Path, depth: usize) -> Result<(), UnknownDialect> {
        while let Some(word) = tokens.next() {
            if word.text.is_empty() {
                self.dropped(&word, "Valve takes an empty `\"\"` for the end of the file, so the rest is not read");
                break;
            }
            if word.is("}") {
                self.dropped(&word, "this `}` closes nothing");
                continue;
            }
            if !word.starts_item() {
                return self.unknown_dialect(&word);
            }
            let Some(name) = tokens.next() else {
                self.dropped(&word, "the file ends before this has a name");
                break;
            };
            match word.key().as_str() {
                "#include" => self.include(&name, path, depth),
                "enumeration" => self.enumeration(&name, tokens),
                "response" => self.group(name, tokens)?,
                "rule" => self.rule(name, tokens),
                _ => self.named_criterion(name, tokens),
            }
        }
        Ok(())
    }

    fn unknown_dialect<T>(&mut self, word: &Token) -> Result<T, UnknownDialect> {
        let message = format!("`{}` does not belong here in any talker dialect that can be imported", word.text);
        self.report
            .error("unknown-dialect", word.place, message)
            .advise("scripts from Source games and Mapbase mods can be imported; those of Half-Life: Alyx cannot");
        Err(UnknownDialect)
    }

    fn dropped(&mut self, at: &Token, message: impl Into<String>) {
        self.report.warning("dropped", at.place, message);
    }

    fn changed(&mut self, at: &Token, message: impl Into<String>) {
        self.report.warning("changed", at.place, message);
    }

    fn opens_block(&mut self, name: &Token, tokens: &mut Tokens<'_>) -> bool {
        let opens = tokens.next_if(|token| token.is("{")).is_some();
        if !opens {
            self.dropped(name, format!("`{}` has no `{{` after it", name.text));
        }
        opens
    }

    fn enumeration(&mut self, name: &Token, tokens: &mut Tokens<'_>) {
        if !self.opens_block(name, tokens) {
            return;
        }
        while let Some(key) = tokens.next().filter(|key| !key.is("}")) {
            let value = tokens.next().map_or(0.0, |value| number(&value.text));
            self.symbols.entry(format!("[{}::{}]", name.text, key.text).to_ascii_lowercase()).or_insert(value);
        }
    }
}
