//! Writes XLIFF 1.2, with a mark in place of all that a translator's tool has to leave alone.

use std::fmt::Write;

use quipwright_lang::{Vocabulary, prose_in};

use super::CODE_POINT;
use crate::sheets::Table;
use crate::xml::{attribute, escaped, is_writable};

/// The marks of one unit, as their attributes. A mark in the target has the id of its twin in the source.
#[derive(Default)]
struct Marks {
    all: Vec<String>,
    /// The positions of those that the text in hand has used.
    used: Vec<usize>,
}

impl Marks {
    fn mark(&mut self, attributes: String) -> String {
        let twin = (0..self.all.len()).find(|at| self.all[*at] == attributes && !self.used.contains(at));
        let position = twin.unwrap_or(self.all.len());
        let mark = format!("<x id=\"{}\" {attributes}/>", position + 1);
        self.all.extend(twin.is_none().then_some(attributes));
        self.used.push(position);
        mark
    }

    /// Escapes text, with a mark for each character that XML cannot hold.
    fn prose(&mut self, words: &str) -> String {
        let piece = |piece: &str| match piece.chars().next_back().filter(|last| !is_writable(*last)) {
            Some(last) => {
                let mark = self.mark(format!("ctype=\"{CODE_POINT}{:04X}\"", u32::from(last)));
                format!("{}{mark}", escaped(piece.trim_end_matches(last)))
            }
            None => escaped(piece),
        };
        words.split_inclusive(|letter| !is_writable(letter)).map(piece).collect()
    }

    /// A source or a target. A name or a value has no code in it, and comes with no `vocabulary`.
    fn text(&mut self, words: &str, vocabulary: Option<&Vocabulary>) -> String {
        self.used.clear();
        let Some(vocabulary) = vocabulary else { return self.prose(words) };
        let (mut xml, mut done) = (String::new(), 0);
        for prose in prose_in(words, vocabulary).into_iter().chain(std::iter::once(words.len()..words.len())) {
            if prose.start > done {
                xml += &self.mark(format!("equiv-text=\"{}\"", attribute(&words[done..prose.start])));
            }
            done = prose.end;
            xml += &self.prose(&words[prose]);
        }
        xml
    }
}

pub(crate) fn to_xliff(table: &Table<'_>) -> String {
    let program = table.catalogue.program;
    let target = table.locale.map_or(String::new(), |locale| format!(" target-language=\"{}\"", locale.tag));
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<xliff version=\"1.2\" xmlns=\"urn:oasis:names:tc:xliff:document:1.2\">\n  \
         <file original=\"lines\" datatype=\"plaintext\" source-language=\"{}\"{target}>\n    <body>\n",
        program.languages.source.tag
    );
    for (entry, words) in table.catalogue.with_words() {
        let (id, vocabulary, mut marks) =
            (attribute(&entry.id), entry.line.map(|_| &program.vocabulary), Marks::default());
        let limit = entry.max_length.map_or(String::new(), |most| format!(" maxwidth=\"{most}\" size-unit=\"char\""));
        _ = writeln!(xml, "      <trans-unit id=\"{id}\" resname=\"{id}\"{limit} xml:space=\"preserve\">");
        _ = writeln!(xml, "        <source>{}</source>", marks.text(words, vocabulary));
        if let Some(translation) = entry.translation {
            let state = if entry.stale_source().is_some() { "needs-review-translation" } else { "translated" };
            _ = writeln!(
                xml,
                "        <target state=\"{state}\">{}</target>",
                marks.text(&translation.text, vocabulary)
            );
        }
        for note in table.notes(entry) {
            _ = writeln!(xml, "        <note>{}</note>", escaped(&note));
        }
        xml += "      </trans-unit>\n";
    }
    xml + "    </body>\n  </file>\n</xliff>\n"
}
