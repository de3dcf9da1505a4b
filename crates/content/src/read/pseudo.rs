//! Makes a pseudo-locale: the rules' own words, accented, lengthened and put in guillemets. Text that has no accents
//! there was never offered for translation, and text that lacks its `»` has been cut off.

use quipwright_lang::facts::Name;
use quipwright_lang::{Markup, Piece, Template};
use quipwright_program::{Contents, TranslatedValue};

use super::shown_values::shown_values;

/// They are all in Latin-1, so that any font has them.
const ACCENTED: [(char, char); 16] = [
    ('a', 'à'),
    ('c', 'ç'),
    ('e', 'é'),
    ('i', 'î'),
    ('n', 'ñ'),
    ('o', 'ö'),
    ('u', 'ü'),
    ('y', 'ý'),
    ('A', 'Å'),
    ('C', 'Ç'),
    ('E', 'É'),
    ('I', 'Î'),
    ('N', 'Ñ'),
    ('O', 'Ö'),
    ('U', 'Ü'),
    ('Y', 'Ý'),
];

fn accented(letter: char) -> char {
    ACCENTED.iter().find(|(plain, _)| *plain == letter).map_or(letter, |(_, accented)| *accented)
}

/// What ends text of so many letters, to make it 40% longer. It has spaces, so that it wraps as words do.
fn ending(letters: usize) -> String {
    let added = (letters * 2).div_ceil(5).saturating_sub(2);
    let padding = (1..=added).map(|at| if at % 6 == 0 && at < added { ' ' } else { '~' });
    padding.chain(['»']).collect()
}

fn pseudo_name(name: &str) -> Box<str> {
    let letters: String = name.chars().map(accented).collect();
    format!("«{letters}{}", ending(name.chars().count())).into()
}

fn pseudo_line(original: &Template) -> Template {
    let (mut words, mut all_text, mut markup) = (original.clone(), String::new(), Markup::default());
    words.each_text_mut(&mut |text| all_text.push_str(text));
    markup.read(&all_text);
    let (tags, mut start): (Vec<_>, _) = (markup.tags().collect(), 0);
    words.each_text_mut(&mut |text| {
        let change =
            |(at, letter)| if tags.iter().any(|tag| tag.contains(&(start + at))) { letter } else { accented(letter) };
        let changed: String = text.char_indices().map(change).collect();
        start += text.len();
        *text = changed.into();
    });
    let ending = ending(original.length());
    match words {
        Template::Plain(text) => Template::Plain(format!("«{text}{ending}").into()),
        Template::Pieces(pieces) => Template::Pieces(
            [Piece::Text("«".into())].into_iter().chain(pieces).chain([Piece::Text(ending.into())]).collect(),
        ),
    }
}

/// Fills the translation at this position with all that a translator's sheet would have.
pub(super) fn make_pseudo_locale(contents: &mut Contents, language: usize) {
    let (mut lines, mut names) = (Vec::new(), Vec::new());
    for at in contents.all_lines() {
        let line = contents.line(at);
        lines.extend(line.text.as_ref().map(|words| (at, pseudo_line(words))));
        if let Some(Template::Plain(speaker)) = &line.options().speaker {
            names.push((Name::from(&**speaker), pseudo_name(speaker)));
        }
    }
    let characters = contents.vocabulary.characters.iter().zip(contents.characters.iter().map(|own| &own.shown_as));
    let things = contents.minds.iter().flat_map(|minds| &minds.agency.things).map(|(key, own)| (key, &own.shown_as));
    names.extend(characters.chain(things).filter_map(|(key, name)| Some((key.clone(), pseudo_name(name.as_ref()?)))));
    let values = shown_values(contents).into_iter();
    let values =
        values.map(|own| TranslatedValue { text: pseudo_name(own.value.as_str()), fact: own.fact, value: own.value });
    let language = &mut contents.languages.translations[language];
    language.values.extend(values);
    language.lines.extend(lines);
    language.names.extend(names);
}
