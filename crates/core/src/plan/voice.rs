//! Finds which recording fits a line as it is said now.

use quipwright_lang::{Locale, Piece, Template};
use quipwright_program::{LineRef, Recording, Rule};

use crate::eval::EvalContext;
use crate::words::Words;

/// Gives the words their take, and the length of its recording.
pub(super) fn find_recording(context: &EvalContext<'_>, line: LineRef, rule: &Rule, words: &mut Words) {
    let (program, shown) = (context.program, context.state.language);
    let recordings = &program.line(line).options().recordings;
    // Subtitles may be in a language that has no voices.
    let mut languages = program.languages.fallbacks(shown).map(Some).chain([None]);
    let voiced = languages.find(|language| recordings.iter().any(|own| own.language == *language)).unwrap_or(shown);
    if let Some((template, locale)) = program.words_of(line, voiced) {
        add_wordings(context, template, locale, &mut words.take);
    }
    if recordings.is_empty() {
        return;
    }
    let speaker = if rule.menu_of(line.deck).is_some() { context.query.from.as_ref() } else { context.speaker };
    let kind = context.state.cast.kind_of(speaker);
    let fits = |own: &&Recording| own.language == voiced && (own.take.is_empty() || *own.take == words.take);
    let nearness = |own: &&Recording| {
        let who = own.who.as_ref();
        (who.is_some() && who == speaker, who.is_some() && who == kind, who.is_none(), !own.take.is_empty())
    };
    words.recorded_length = recordings.iter().filter(fits).max_by_key(nearness).and_then(|own| own.length);
}

fn add_wordings(context: &EvalContext<'_>, template: &Template, locale: &Locale, take: &mut String) {
    let Template::Pieces(pieces) = template else { return };
    for piece in pieces {
        if let Piece::Variants(variants) = piece {
            let wording = variants.pick(variants.value.evaluate(context), locale);
            wording.add_to_take(take);
            add_wordings(context, wording.words, locale, take);
        }
    }
}
