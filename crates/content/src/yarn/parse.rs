//! Parses a Yarn file into nodes, and the rows of each into blocks.

use std::collections::VecDeque;

use quipwright_lang::limits;

use super::cursor::{Cursor, Parsed, Slip};
use super::expression::expression;
use super::rows::{self, Row};
use super::syntax::{File, Guard, Item, Kind, Line, Node, Statement, Word};
use crate::report::Report;
use crate::source::{Place, Source};

/// How many spaces a tab counts as, in Yarn.
const TAB: usize = 8;

/// A row of a body.
struct PlacedRow {
    row: Row,
    indent: usize,
    /// There is an empty row above it, which ends a run of options.
    follows_gap: bool,
    place: Place,
}

pub(super) fn parse<'s>(source: &'s Source, report: &mut Report) -> File<'s> {
    let (mut rows, mut nodes) = (Cursor::rows_of(source).peekable(), Vec::new());
    loop {
        // Hashtags above a node are about the whole file.
        while rows.next_if(|row| row.clone().is_done() || row.rest().trim_start().starts_with('#')).is_some() {}
        let Some(first) = rows.peek().map(Cursor::place) else { return File { source, nodes } };
        match node(&mut rows, first, report) {
            Ok(node) => nodes.push(node),
            Err(slip) => slip.report(report),
        }
    }
}

/// Takes the rows up to a mark, such as `---`, and gives them with the place of that.
fn rows_until<'s>(
    rows: &mut impl Iterator<Item = Cursor<'s>>,
    marks: &[&str],
) -> (Vec<Cursor<'s>>, Option<Cursor<'s>>) {
    let mut taken = Vec::new();
    for row in rows {
        if marks.iter().any(|mark| row.rest().trim_start().starts_with(mark)) {
            return (taken, Some(row));
        }
        taken.push(row);
    }
    (taken, None)
}

fn node<'s>(rows: &mut impl Iterator<Item = Cursor<'s>>, first: Place, report: &mut Report) -> Parsed<Node> {
    let (heading, mark) = rows_until(rows, &["---", "==="]);
    if !mark.is_some_and(|mut mark| mark.eat("---")) {
        let hint = "a node is `title: NAME`, then `---` on a line of its own, then its lines, and then `===`";
        return Err(Slip::new("syntax", first, "this node has no `---` after its headers").hint(hint));
    }
    let (body, end) = rows_until(rows, &["==="]);
    let end = end
        .ok_or_else(|| Slip::new("syntax", first, "this node has no end").hint("put `===` on a line after its last"))?;
    let (mut titles, mut guards, mut headers) = (Vec::new(), Vec::new(), Vec::new());
    for mut row in heading.into_iter().filter(|row| !row.clone().is_done()) {
        let key = row.name("a header, such as `title: Start`")?;
        row.expect(":").map_err(|slip| slip.hint("all above a node's `---` are headers, such as `title: Start`"))?;
        match key.text.as_str() {
            "title" => titles.push(row.remainder()),
            "when" => guards.push(when(&mut row)?),
            _ => headers.push((key, row.remainder())),
        }
    }
    let title = only_title(titles, first)?;
    let errors = report.errors();
    let mut blocks = Blocks { rows: read_rows(body, report), depth: 0 };
    // A row that could not be read may have opened or closed a block.
    let body = if report.errors() > errors { Vec::new() } else { blocks.whole_body()? };
    Ok(Node { title, guards, headers, body, place: Place { end: end.place().end, ..first } })
}

fn only_title(mut titles: Vec<Word>, first: Place) -> Parsed<Word> {
    if let Some(second) = titles.get(1) {
        return Err(Slip::new("duplicate-key", second.place, "this node has a title already"));
    }
    match titles.pop() {
        None => {
            Err(Slip::new("missing-key", first, "this node has no title").hint("add a header such as `title: Start`"))
        }
        Some(title) if title.text.is_empty() || title.text.contains(char::is_whitespace) => {
            Err(Slip::new("bad-value", title.place, "a title is one word").hint("use letters, digits and `_`"))
        }
        Some(title) => Ok(title),
    }
}

fn when(row: &mut Cursor<'_>) -> Parsed<Guard> {
    let start = row.skip_space().position();
    if row.is_done() {
        return Err(row.unexpected("a condition, `once` or `always`"));
    }
    let guard = if row.eat_word("once") {
        rows::rest_of_once(row, start)?
    } else {
        let test = if row.eat_word("always") { None } else { Some(expression(row)?) };
        Guard { is_once: false, test, place: row.since(start) }
    };
    if row.is_done() { Ok(guard) } else { Err(row.unexpected("the end of the condition")) }
}

fn read_rows(body: Vec<Cursor<'_>>, report: &mut Report) -> VecDeque<PlacedRow> {
    let (mut rows, mut follows_gap) = (VecDeque::<PlacedRow>::new(), false);
    // An indented row with nothing on it, straight under an option.
    let mut empty_body = None;
    for mut cursor in body {
        let start = cursor.position();
        let indent =
            cursor.take_while(char::is_whitespace).chars().map(|space| if space == '\t' { TAB } else { 1 }).sum();
        if cursor.rest().is_empty() {
            let is_under = |last: &PlacedRow| matches!(last.row, Row::Option(_)) && indent > last.indent;
            empty_body =
                empty_body.or((!follows_gap && rows.back().is_some_and(is_under)).then(|| cursor.since(start)));
            follows_gap = true;
        }
        while !cursor.is_done() {
            let start = cursor.position();
            match rows::row(&mut cursor) {
                Ok(row) => rows.push_back(PlacedRow { row, indent, follows_gap, place: cursor.since(start) }),
                Err(slip) => {
                    slip.report(report);
                    break;
                }
            }
            (follows_gap, empty_body) = (false, None);
        }
    }
    if let Some(place) = empty_body {
        let message = "this line is indented under an option, but has nothing on it";
        report.error("syntax", place, message).advise("write what follows that option here, or take the spaces out");
    }
    rows
}

/// The rows of a body that have yet to be put in blocks.
struct Blocks {
    rows: VecDeque<PlacedRow>,
    depth: usize,
}

impl Blocks {
    fn whole_body(&mut self) -> Parsed<Vec<Statement>> {
        let body = self.block(0)?;
        let Some(stray) = self.rows.front() else { return Ok(body) };
        let opener = match stray.row {
            Row::End("endonce") => "`<<once>>`",
            Row::End("endenum") | Row::Case(..) => "`<<enum>>`",
            _ => "`<<if>>`",
        };
        Err(Slip::new("syntax", stray.place, format!("there is no open {opener} for this to belong to")))
    }

    /// The next row, if it is indented at least so far and is the one that is wanted.
    fn next_if(&mut self, least_indent: usize, is_wanted: impl Fn(&PlacedRow) -> bool) -> Option<PlacedRow> {
        self.rows.pop_front_if(|next| next.indent >= least_indent && is_wanted(next))
    }

    /// Takes statements until a row is indented less, or closes a block.
    fn block(&mut self, least_indent: usize) -> Parsed<Vec<Statement>> {
        let is_inside =
            |next: &PlacedRow| !matches!(next.row, Row::ElseIf(_) | Row::Else | Row::Case(..) | Row::End(_));
        let mut statements = Vec::new();
        while let Some(PlacedRow { row, indent, place, .. }) = self.next_if(least_indent, is_inside) {
            let kind = self.nested(place, |blocks| match row {
                Row::Option(line) => blocks.items(line, indent, least_indent, true).map(Kind::Options),
                Row::GroupLine(line) => blocks.items(line, indent, least_indent, false).map(Kind::LineGroup),
                Row::If(guard) | Row::Once(guard) => blocks.branch(guard, place, least_indent),
                Row::Enum(name) => blocks.cases(name, place),
                Row::Whole(kind) => Ok(kind),
                _ => Err(Slip::new("syntax", place, "this does not belong here")),
            })?;
            statements.push(Statement { kind, place });
        }
        Ok(statements)
    }

    fn nested(&mut self, place: Place, read: impl FnOnce(&mut Self) -> Parsed<Kind>) -> Parsed<Kind> {
        if self.depth > limits::YARN_BLOCKS {
            let message = format!("this is inside more than {} blocks, counting each `elseif`", limits::YARN_BLOCKS);
            return Err(Slip::new("limit", place, message).hint("move some of it to a node of its own"));
        }
        self.depth += 1;
        let kind = read(self);
        self.depth -= 1;
        kind
    }

    /// A run of options, or of the lines of a group.
    fn items(&mut self, first: Line, indent: usize, least_indent: usize, are_options: bool) -> Parsed<Vec<Item>> {
        let mut items = vec![Item { line: first, body: self.block(indent + 1)? }];
        let is_another = |next: &PlacedRow| match next.row {
            Row::Option(_) => are_options && !next.follows_gap,
            Row::GroupLine(_) => !are_options && !next.follows_gap,
            _ => false,
        };
        while let Some(PlacedRow { row: Row::Option(line) | Row::GroupLine(line), indent, .. }) =
            self.next_if(least_indent, is_another)
        {
            items.push(Item { line, body: self.block(indent + 1)? });
        }
        Ok(items)
    }

    fn branch(&mut self, guard: Guard, opened: Place, least_indent: usize) -> Parsed<Kind> {
        let body = self.block(least_indent)?;
        let is_else_if = |next: &PlacedRow| matches!(next.row, Row::ElseIf(_)) && !guard.is_once;
        if let Some(PlacedRow { row: Row::ElseIf(next), place, .. }) = self.next_if(least_indent, is_else_if) {
            let kind = self.nested(place, |blocks| blocks.branch(next, opened, least_indent))?;
            return Ok(Kind::Branch { guard, body, otherwise: vec![Statement { kind, place }] });
        }
        let has_else = self.next_if(least_indent, |next| matches!(next.row, Row::Else)).is_some();
        let otherwise = if has_else { self.block(least_indent)? } else { Vec::new() };
        self.close(if guard.is_once { "endonce" } else { "endif" }, opened, least_indent)?;
        Ok(Kind::Branch { guard, body, otherwise })
    }

    fn cases(&mut self, name: Word, opened: Place) -> Parsed<Kind> {
        let mut cases = Vec::new();
        while let Some(PlacedRow { row: Row::Case(case, value), .. }) =
            self.next_if(0, |next| matches!(next.row, Row::Case(..)))
        {
            cases.push((case, value));
        }
        self.close("endenum", opened, 0).map(|()| Kind::Enum { name, cases })
    }

    fn close(&mut self, word: &str, opened: Place, least_indent: usize) -> Parsed<()> {
        if self.next_if(least_indent, |next| matches!(next.row, Row::End(own) if own == word)).is_some() {
            return Ok(());
        }
        let slip = Slip::new("syntax", opened, format!("this has no `<<{word}>>`"));
        Err(if least_indent > 0 { slip.hint("under an option, all of a block has to be indented") } else { slip })
    }
}
