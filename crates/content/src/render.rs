//! Shows a diagnostic with its source line and a caret.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::diagnostic::{Diagnostic, Excerpt, Severity};

impl Excerpt {
    fn show<'a>(&'a self, group: Group<'a>, kind: AnnotationKind, label: Option<&'a str>) -> Group<'a> {
        if self.line == 0 {
            return group.element(Origin::path(&self.file));
        }
        let snippet = Snippet::source(&self.text).line_start(self.line).path(&self.file);
        group.element(snippet.annotation(kind.span(self.marked.clone()).label(label)))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(&self.message).id(self.code));
        group = self.at.show(group, AnnotationKind::Primary, None);
        if let Some(first) = &self.first {
            group = first.show(group, AnnotationKind::Context, Some(self.label_of_first()));
        }
        // A hint quotes the writer's text, which must not reach a terminal as control codes.
        let is_control = |character: char| character.is_control() && character != '\n';
        let hint = self.hint().map(|hint| hint.replace(is_control, "\u{fffd}"));
        group = group.elements(hint.map(|hint| Level::HELP.message(hint)));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}
