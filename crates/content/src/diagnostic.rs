//! What is wrong with content, where, and what to do about it.

use std::fmt;
use std::ops::Range;

/// Whether a [`Diagnostic`] stops the load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The content cannot be used.
    Error,
    /// The content loads, but may not mean what its writer meant.
    Warning,
    /// Something that `quip check` found out or could not, and that may well be meant.
    Note,
}

/// A place in a file, with enough of its line to show.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Excerpt {
    pub file: String,
    /// From 1, or 0 for the file as a whole.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    #[serde(skip)]
    pub text: String,
    #[serde(skip)]
    pub marked: Range<usize>,
}

/// One fault in content. It displays as the source line with a caret, the cause and a hint, and
/// serializes as `quip check --json` prints it.
///
/// ```
/// # use quipwright::*;
/// let error = Rulebook::from_yaml("rules: [{id: hello, sey: Hi.}]").unwrap_err();
/// let found = &error.diagnostics()[0];
/// assert_eq!((found.severity(), found.code()), (Severity::Error, "unknown-key"));
/// assert_eq!((found.message(), found.hint()), ("a rule has no key `sey`", Some("did you mean `say`?")));
/// assert_eq!((found.file(), found.line(), found.column(), found.rule()), ("rules.yaml", 1, 21, Some("hello")));
/// ```
#[derive(Clone, Debug, serde::Serialize)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) code: &'static str,
    pub(crate) message: String,
    #[serde(flatten)]
    #[doc(hidden)]
    pub at: Excerpt,
    pub(crate) rule: Option<String>,
    pub(crate) hint: Option<String>,
    /// The other of two things that clash.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub first: Option<Excerpt>,
    /// A query that reproduces the fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) query: Option<serde_json::Value>,
}

impl Diagnostic {
    /// One with no hint, no rule and no second place.
    pub(crate) fn bare(severity: Severity, code: &'static str, message: String, at: Excerpt) -> Self {
        Self { severity, code, message, at, rule: None, hint: None, first: None, query: None }
    }

    /// What to show beside the second place, [`Self::first`].
    #[doc(hidden)]
    pub fn label_of_first(&self) -> &'static str {
        match self.code {
            "shadowed" => "this one is better",
            "unknown-fact" | "unknown-event" | "unknown-character" | "dangling-follow-up" => "the nearest name is here",
            _ => "the first is here",
        }
    }

    /// Whether it stops the load.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The stable name of this kind of fault, such as `unknown-key`.
    pub fn code(&self) -> &str {
        self.code
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The likely cure.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// The file, as it was named to the loader.
    pub fn file(&self) -> &str {
        &self.at.file
    }

    /// The line, from 1. It is 0 for a fault of the whole file.
    pub fn line(&self) -> usize {
        self.at.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.at.column
    }

    /// The id of the rule that it is in.
    pub fn rule(&self) -> Option<&str> {
        self.rule.as_deref()
    }
}

/// With no rule files, every diagnostic is an error about a whole file, and has no line to show.
#[cfg(not(feature = "yaml"))]
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error[{}]: {}\n --> {}", self.code, self.message, self.at.file)
    }
}

/// Why content did not load: every error that was found, with the warnings among them.
#[derive(Clone, thiserror::Error)]
pub struct LoadError(Vec<Diagnostic>);

impl LoadError {
    #[doc(hidden)]
    pub fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }

    pub(super) fn of_file(file: &str, code: &'static str, message: String) -> Self {
        let at = Excerpt { file: file.to_owned(), ..Excerpt::default() };
        Self(vec![Diagnostic::bare(Severity::Error, code, message, at)])
    }

    /// In the order of files and lines.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, diagnostic) in self.0.iter().enumerate() {
            write!(f, "{}{diagnostic}", if position == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

/// As `Display`, so that `?` in `main` shows a writer something to act on.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
