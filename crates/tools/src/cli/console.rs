//! A command's output and exit status. Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;
use std::process::ExitCode;

use quipwright_content::Diagnostic;
use quipwright_lang::Error;
use serde::Serialize;

/// Why a command stopped, which decides its exit status.
pub(super) enum Failure {
    /// Faults in the content, which have already been shown. The status is 1.
    Reported,
    /// The command line is wrong. The status is 2.
    WrongCall(String),
    /// The work could not be done. The status is 1.
    Failed(String),
    /// Whoever was reading has gone, as `head` does. The status is 0.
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

/// The path, or a usage error if nothing is there.
pub(super) fn existing(path: &Path) -> Result<&Path, Failure> {
    if !path.exists() {
        return Err(Failure::WrongCall(format!("there is no file or folder `{}`", path.display())));
    }
    Ok(path)
}

/// A count with its noun, as in "1 rule" and "2 rules".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writers' text must not reach a terminal as control codes.
fn printable(text: impl Display) -> String {
    text.to_string().replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}

/// Where a command prints. Standard output is buffered, and text is stripped of control codes.
pub(super) struct Console {
    pub(super) is_json: bool,
    out: BufWriter<Stdout>,
}

impl Console {
    pub(super) fn new(is_json: bool) -> Self {
        Self { is_json, out: BufWriter::new(io::stdout()) }
    }

    pub(super) fn text(&mut self, line: impl Display) -> Result<(), Failure> {
        self.raw(&printable(line))
    }

    /// Prints a line that is JSON already.
    pub(super) fn raw(&mut self, line: &str) -> Result<(), Failure> {
        Ok(writeln!(self.out, "{line}")?)
    }

    pub(super) fn json(&mut self, value: &impl Serialize) -> Result<(), Failure> {
        serde_json::to_writer(&mut self.out, value).map_err(io::Error::from)?;
        self.raw("")
    }

    /// Prints `value` if `--json` was given, and otherwise `line`.
    pub(super) fn result(&mut self, value: &impl Serialize, line: impl Display) -> Result<(), Failure> {
        if self.is_json { self.json(value) } else { self.text(line) }
    }

    pub(super) fn flush(&mut self) -> Result<(), Failure> {
        Ok(self.out.flush()?)
    }

    /// Prints a line to standard error. A failure is ignored, since there is nowhere left to report it.
    pub(super) fn remark(&self, line: impl Display) {
        _ = writeln!(io::stderr(), "{}", printable(line));
    }

    /// Prints diagnostics to standard error.
    pub(super) fn warn_of(&self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            match serde_json::to_string(diagnostic) {
                Ok(json) if self.is_json => self.remark(json),
                _ => self.remark(format_args!("{diagnostic}\n")),
            }
        }
    }

    /// Flushes the output, prints the failure if there is one, and returns the exit status.
    pub(super) fn finish(mut self, outcome: Result<(), Failure>) -> ExitCode {
        let (status, message) = match outcome.and(self.flush()) {
            Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
            Err(Failure::Reported) => return ExitCode::FAILURE,
            Err(Failure::Failed(message)) => (1, message),
            Err(Failure::WrongCall(message)) => (2, message),
        };
        self.remark(format_args!("error: {message}"));
        ExitCode::from(status)
    }
}
