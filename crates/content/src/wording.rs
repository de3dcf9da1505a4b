//! Warnings about the words of one line or translation, which a load and the import of a sheet both give.

use quipwright_lang::facts::{Value, ValueRef};
use quipwright_lang::{Locale, Piece, Selector, Template};

use crate::report::Report;
use crate::source::Place;

/// Warns of tags that do not balance, in any wording.
pub fn check_markup(template: &Template, place: Place, report: &mut Report) {
    const MOST_WORDINGS: usize = 8;
    let mut slips = Vec::new();
    for wording in 0..MOST_WORDINGS {
        let sketch = template.sketch(
            &mut |variants| variants.wordings().take(wording + 1).last().map_or(template, |own| own.words),
            &mut |_| "1".to_owned(),
        );
        for slip in sketch.markup.slips(&sketch.text) {
            if !slips.contains(&slip) {
                slips.push(slip);
            }
        }
    }
    for slip in slips {
        report.warning("markup", place, slip).advise("to show a bracket as it is, put a backslash before it");
    }
}

pub fn check_length(words: &Template, most: usize, place: Place, report: &mut Report) {
    let length = words.length();
    if length > most {
        report.warning("too-long", place, format!("this has {length} letters, and there is room for {most}"));
    }
}

/// Warns of a missing plural form. Only small whole numbers are tried, since a form for millions or for fractions is seldom wanted.
pub fn check_plurals(template: &Template, locale: &Locale, place: Place, report: &mut Report) {
    const SMALL: u8 = 120;

    template.each_piece(&mut |piece| {
        let Piece::Variants(variants) = piece else { return };
        if variants.selector == Selector::Value {
            return;
        }
        let mut forms = (0..=SMALL)
            .map(f64::from)
            .filter(|count| variants.case(ValueRef::Number(*count)).is_none())
            .map(|count| (count, locale.plural_form(count, variants.selector).name().as_str()));
        if let Some((count, form)) =
            forms.find(|(_, form)| *form != "other" && variants.case(Value::Text((*form).into()).by_ref()).is_none())
        {
            let message = format!("`{}` has the form `{form}` for {count}, and this has no wording for it", locale.tag);
            report.warning("missing-plural", place, message).hint(format!("add `{form} {{…}}`"));
        }
    });
}
