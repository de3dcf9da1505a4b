//! Writes the words of a Yarn line as a rule would have them: with `{facts}`, with wordings for `plural`, `ordinal` and
//! `select`, and with its speaker apart.

use super::rows::ESCAPES;
use super::syntax::Atom;

/// One of the values that a line fills in.
#[derive(Clone)]
pub(super) struct Value {
    /// As a rule fills it in, with its braces.
    pub(super) shown: String,
    /// As it picks among wordings.
    pub(super) selector: Option<String>,
}

/// What it takes to read a line's translation in one of Yarn's string tables.
#[derive(Clone)]
pub struct LineValues {
    pub(super) values: Vec<Value>,
    /// The name before its colon, if it has one.
    pub(super) speaker: Option<String>,
}

/// A tag of markup, such as `[wave size=2]`.
struct Tag {
    name: String,
    /// One that follows the name at once, as in `[wave=2]`, has no key.
    attributes: Vec<(String, Vec<Atom>)>,
    closes_itself: bool,
}

/// The text, unless it has a value in it.
pub(super) fn letters(atoms: &[Atom]) -> Option<String> {
    atoms.iter().map(|atom| if let Atom::Letter(own) | Atom::Escaped(own) = atom { Some(*own) } else { None }).collect()
}

fn is_space(atom: &Atom) -> bool {
    matches!(atom, Atom::Letter(letter) if letter.is_whitespace())
}

fn trim_start(atoms: &[Atom]) -> &[Atom] {
    &atoms[atoms.iter().take_while(|atom| is_space(atom)).count()..]
}

/// Splits before the first that `ends` it.
fn split_at_first(atoms: &[Atom], ends: impl Fn(&Atom) -> bool) -> (&[Atom], &[Atom]) {
    atoms.split_at(atoms.iter().position(ends).unwrap_or(atoms.len()))
}

/// What comes before this text, and what comes after it.
fn split_around<'a>(atoms: &'a [Atom], text: &str) -> Option<(&'a [Atom], &'a [Atom])> {
    let wanted: Vec<_> = text.chars().map(Atom::Letter).collect();
    let start = atoms.windows(wanted.len()).position(|own| own == wanted)?;
    Some((&atoms[..start], &atoms[start + wanted.len()..]))
}

impl Tag {
    /// The tag that the atoms start with, and what follows it.
    fn at(atoms: &[Atom]) -> Option<(Self, &[Atom])> {
        let name_in = |atoms| {
            let (name, rest) = split_at_first(
                atoms,
                |atom| !matches!(atom, Atom::Letter(own) if own.is_alphanumeric() || "_-".contains(*own)),
            );
            Some((letters(name)?, trim_start(rest)))
        };
        let (name, mut rest) = name_in(trim_start(atoms.strip_prefix(&[Atom::Letter('[')])?))?;
        let mut tag = Self { name, attributes: Vec::new(), closes_itself: false };
        while !tag.name.is_empty() {
            match rest {
                [Atom::Letter(']'), after @ ..] => return Some((tag, after)),
                [Atom::Letter('/'), after @ ..] if !tag.closes_itself => {
                    (tag.closes_itself, rest) = (true, trim_start(after))
                }
                _ => {
                    let (key, after) = name_in(rest)?;
                    let (value, after) = Self::value_at(trim_start(after.strip_prefix(&[Atom::Letter('=')])?))?;
                    tag.attributes.push((key, value.to_vec()));
                    rest = trim_start(after);
                }
            }
        }
        None
    }

    fn value_at(atoms: &[Atom]) -> Option<(&[Atom], &[Atom])> {
        let Some(inside) = atoms.strip_prefix(&[Atom::Letter('"')]) else {
            return Some(split_at_first(atoms, |atom| is_space(atom) || matches!(atom, Atom::Letter(']' | '/'))));
        };
        let is_end =
            |at: &usize| inside[*at] == Atom::Letter('"') && (*at == 0 || inside[at - 1] != Atom::Letter('\\'));
        (0..inside.len()).find(is_end).map(|end| (&inside[..end], &inside[end + 1..]))
    }

    fn attribute(&self, key: &str) -> Option<&[Atom]> {
        self.attributes.iter().find(|(own, _)| own == key).map(|(_, value)| &value[..])
    }

    /// What a rule calls this way of picking among wordings, if it is one.
    fn selector(&self) -> Option<&'static str> {
        [("select", "select"), ("plural", "plural"), ("ordinal", "selectordinal")]
            .into_iter()
            .find(|(own, _)| *own == self.name)
            .map(|(_, word)| word)
    }
}

fn tags_in(atoms: &[Atom]) -> impl Iterator<Item = Tag> {
    (0..atoms.len()).filter_map(|at| Some(Tag::at(&atoms[at..atoms.len().min(at + MOST_IN_A_TAG)])?.0))
}

/// So that a line of nothing but brackets is read in good time.
const MOST_IN_A_TAG: usize = 2000;

/// Whether the value at this position picks among wordings.
pub(super) fn is_selector(atoms: &[Atom], position: usize) -> bool {
    tags_in(atoms).any(|tag| tag.selector().is_some() && tag.attribute("value") == Some(&[Atom::Value(position)]))
}

/// The speaker's name, if the line starts with one, and the rest. With no space after the colon, as in `12:30`, it is a name only if `is_known`.
pub(super) fn split_speaker(atoms: &[Atom], is_known: impl Fn(&str) -> bool) -> (Option<Vec<Atom>>, &[Atom]) {
    if let Some((tag, rest)) = Tag::at(atoms).filter(|(tag, _)| tag.name == "character" && tag.closes_itself) {
        return (tag.attribute("name").map(<[Atom]>::to_vec), trim_start(rest));
    }
    if let Some((tag, rest)) = Tag::at(atoms).filter(|(tag, _)| tag.name == "character")
        && let Some(said) = split_around(rest, "[/character]").map(|(_, said)| said)
    {
        return (tag.attribute("name").map(<[Atom]>::to_vec), trim_start(said));
    }
    let (mut name, rest) = split_at_first(atoms, |atom| matches!(atom, Atom::Letter(':' | '[' | '<')));
    while let [start @ .., last] = name
        && is_space(last)
    {
        name = start;
    }
    match rest {
        [Atom::Letter(':'), said @ ..]
            if !name.is_empty()
                && !said.is_empty()
                && (is_space(&said[0]) || letters(name).is_some_and(|name| is_known(&name))) =>
        {
            (Some(name.to_vec()), trim_start(said))
        }
        _ => (None, atoms),
    }
}

/// Text with no markup in it, as a command or a name is.
pub(super) fn plain(atoms: &[Atom], values: &[Value]) -> Result<String, String> {
    Writer::write(values, false, |writer| atoms.iter().try_for_each(|atom| writer.atom(*atom)))
}

/// The words of a line. The error says what is wrong with its markup.
pub(super) fn spoken(atoms: &[Atom], values: &[Value]) -> Result<String, String> {
    Writer::write(values, true, |writer| writer.words(atoms))
}

/// Writes one template.
struct Writer<'v> {
    text: String,
    values: &'v [Value],
    has_markup: bool,
    /// A template that has wordings takes an apostrophe for the start of a quotation.
    doubles_apostrophes: bool,
    /// Inside a wording: what `%` stands for.
    count: Option<String>,
}

impl<'v> Writer<'v> {
    fn write(
        values: &'v [Value],
        has_markup: bool,
        write: impl Fn(&mut Self) -> Result<(), String>,
    ) -> Result<String, String> {
        let mut writer = Self { text: String::new(), values, has_markup, doubles_apostrophes: false, count: None };
        write(&mut writer)?;
        if quipwright_lang::has_wordings(&writer.text) {
            (writer.text, writer.doubles_apostrophes) = (String::new(), true);
            write(&mut writer)?;
        }
        Ok(writer.text)
    }

    fn value(&self, position: usize) -> Result<&'v Value, String> {
        self.values.get(position).ok_or_else(|| format!("the line has no value `{{{position}}}`"))
    }

    fn atom(&mut self, atom: Atom) -> Result<(), String> {
        match atom {
            Atom::Value(position) => self.text += &self.value(position)?.shown,
            Atom::Letter('%') if let Some(count) = &self.count => self.text += count,
            Atom::Escaped(bracket @ ('[' | ']')) if self.has_markup => self.text.extend(['\\', bracket]),
            Atom::Letter(letter) | Atom::Escaped(letter) => self.letter(letter),
        }
        Ok(())
    }

    fn letter(&mut self, letter: char) {
        match letter {
            '{' | '}' if self.count.is_some() => self.text.extend(['\'', letter, '\'']),
            '#' if self.count.as_deref() == Some("#") => self.text += "'#'",
            '{' | '}' => self.text.extend([letter; 2]),
            '\'' if self.doubles_apostrophes => self.text.extend([letter; 2]),
            _ => self.text.push(letter),
        }
    }

    fn words(&mut self, mut atoms: &[Atom]) -> Result<(), String> {
        while let [first, rest @ ..] = atoms {
            let window = &atoms[..atoms.len().min(MOST_IN_A_TAG)];
            let Some((tag, after)) = Tag::at(window).filter(|_| self.count.is_none()) else {
                match (first, rest) {
                    // Before a letter it quotes nothing, so a translator need not see it doubled.
                    (Atom::Letter('\''), [Atom::Letter(next), ..]) if next.is_alphabetic() => self.text.push('\''),
                    _ => self.atom(*first)?,
                }
                atoms = rest;
                continue;
            };
            atoms = &atoms[window.len() - after.len()..];
            if let Some(selector) = tag.selector() {
                self.wordings(&tag, selector)?;
            } else if tag.name == "nomarkup" {
                atoms = self.unmarked(atoms)?;
            } else {
                // A mark between two spaces would leave both.
                let is_after_space = self.text.is_empty() || self.text.ends_with(' ');
                let trims = tag.closes_itself
                    && is_after_space
                    && tag.attribute("trimwhitespace").and_then(letters).as_deref() != Some("false");
                atoms = &atoms[usize::from(trims && atoms.first().is_some_and(is_space))..];
                self.tag(&tag)?;
            }
        }
        Ok(())
    }

    /// Writes all up to `[/nomarkup]`, and gives what follows that.
    fn unmarked<'a>(&mut self, atoms: &'a [Atom]) -> Result<&'a [Atom], String> {
        let (inside, after) = split_around(atoms, "[/nomarkup]").ok_or("this `[nomarkup]` is never closed")?;
        for atom in inside {
            self.atom(if let Atom::Letter(letter) = atom { Atom::Escaped(*letter) } else { *atom })?;
        }
        Ok(after)
    }

    fn tag(&mut self, tag: &Tag) -> Result<(), String> {
        self.text += &format!("[{}", tag.name);
        for (key, value) in &tag.attributes {
            let quote = if value.iter().any(|atom| is_space(atom) || matches!(atom, Atom::Letter('/' | ']'))) {
                "\""
            } else {
                ""
            };
            self.text += &format!("{}{key}={quote}", if key.is_empty() { "" } else { " " });
            value.iter().try_for_each(|atom| self.atom(*atom))?;
            // Yarn counts a pause in milliseconds.
            let is_bare_pause =
                tag.name == "pause" && key.is_empty() && !matches!(value.last(), Some(Atom::Letter('s')));
            self.text += if is_bare_pause { "ms" } else { quote };
        }
        self.text += if tag.closes_itself { "/]" } else { "]" };
        Ok(())
    }

    fn wordings(&mut self, tag: &Tag, selector: &str) -> Result<(), String> {
        let (shown, picks_by) = match tag.attribute("value") {
            Some([Atom::Value(position)]) => {
                self.value(*position).map(|value| (value.shown.clone(), value.selector.clone()))?
            }
            Some(own) if let Some(number) = letters(own).filter(|own| own.parse::<f64>().is_ok()) => {
                (number.clone(), Some(format!("({number})")))
            }
            _ => (String::new(), None),
        };
        let picks_by =
            picks_by.ok_or_else(|| format!("`[{}]` needs a value to go by, as in `value={{$count}}`", tag.name))?;
        self.text += &format!("{{{picks_by}, {selector},");
        self.count = Some(if selector == "select" { shown } else { "#".to_owned() });
        for (key, wording) in tag.attributes.iter().filter(|(key, _)| key != "value") {
            self.text += &format!(" {key} {{");
            let is_escape = |at: usize| wording[at..].starts_with(&[Atom::Letter('\\'), Atom::Letter('"')]);
            (0..wording.len()).filter(|at| !is_escape(*at)).try_for_each(|at| self.atom(wording[at]))?;
            self.text += "}";
        }
        self.count = None;
        self.text += if tag.attribute("other").is_some() { "}" } else { " other {}}" };
        Ok(())
    }
}

/// Reads a line's words as a string table has them, with `{0}` for its first value. Gives the speaker with the translation of that name, if
/// the line has one, and the words as a rule's translation.
pub fn from_string_table(text: &str, line: &LineValues) -> Result<(Option<(String, String)>, String), String> {
    let (mut atoms, mut rest) = (Vec::new(), text.trim());
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        let digits = rest.len() - rest.trim_start_matches(|own: char| own.is_ascii_digit()).len();
        match (letter, rest[..digits].parse(), rest.chars().next()) {
            ('{', Ok(position), _) if rest[digits..].starts_with('}') => {
                atoms.push(Atom::Value(position));
                rest = &rest[digits + 1..];
            }
            ('\\', _, Some(escaped)) if ESCAPES.contains(&escaped) => {
                atoms.push(Atom::Escaped(escaped));
                rest = &rest[1..];
            }
            _ => atoms.push(Atom::Letter(letter)),
        }
    }
    // Chinese and Japanese have a colon of their own.
    if line.speaker.is_some()
        && let Some(colon) = atoms.iter_mut().find(|atom| matches!(atom, Atom::Letter(':' | '：')))
    {
        *colon = Atom::Letter(':');
    }
    let (name, said) = if line.speaker.is_some() { split_speaker(&atoms, |_| true) } else { (None, &atoms[..]) };
    Ok((line.speaker.clone().zip(name.and_then(|name| letters(&name))), spoken(said, &line.values)?))
}
