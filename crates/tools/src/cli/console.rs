//! Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;
use std::process::ExitCode;

use quipwright_content::Diagnostic;
use quipwright_lang::Error;
use serde::Serialize;

pub(super) enum Failure {
    /// Faults in the content, which have been shown.
    Reported,
    WrongCall(String),
    Failed(String),
    /// Whoever was reading has gone, as `head` does.
    ClosedPipe,
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::Failed(error.to_string()) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::WrongCall(error.to_string())
    }
}

pub(super) fn existing(path: &Path) -> Result<&Path, Failure> {
    if path.exists() {
        Ok(path)
    } else {
        Err(Failure::WrongCall(format!("there is no file or folder `{}`", path.display())))
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writers' text must not reach a terminal as control codes.
fn printable(text: impl Display) -> String {
    text.to_string().replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}

pub(super) struct Console {
    pub(super) is_json: bool,
    out: BufWriter<Stdout>,
}

impl Console {
    pub(super) fn new(is_json: bool) -> Self {
        Self { is_json, out: BufWriter::new(io::stdout()) }
    }

    pub(super) fn text(&mut self, line: impl Display) -> io::Result<()> {
        writeln!(self.out, "{}", printable(line))
    }

    /// A line that is JSON already.
    pub(super) fn raw(&mut self, line: &str) -> io::Result<()> {
        writeln!(self.out, "{line}")
    }

    pub(super) fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, value)?;
        writeln!(self.out)
    }

    /// One or the other, by `--json`.
    pub(super) fn result(&mut self, value: &impl Serialize, line: impl Display) -> io::Result<()> {
        if self.is_json { self.json(value) } else { self.text(line) }
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// If standard error is closed there is nowhere left to say so.
    pub(super) fn remark(&self, line: impl Display) {
        _ = writeln!(io::stderr(), "{}", printable(line));
    }

    pub(super) fn warn_of(&self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            match serde_json::to_string(diagnostic) {
                Ok(json) if self.is_json => self.remark(json),
                _ => self.remark(format_args!("{diagnostic}\n")),
            }
        }
    }

    pub(super) fn finish(mut self, outcome: Result<(), Failure>) -> ExitCode {
        let flushed = self.flush();
        let (status, message) = match outcome.and(flushed.map_err(Failure::from)) {
            Ok(()) | Err(Failure::ClosedPipe) => (0, None),
            Err(Failure::Reported) => (1, None),
            Err(Failure::Failed(message)) => (1, Some(message)),
            Err(Failure::WrongCall(message)) => (2, Some(message)),
        };
        message.inspect(|message| self.remark(format_args!("error: {message}")));
        ExitCode::from(status)
    }
}
