//! Finds which YAML keys the cursor is under. It goes by indentation, since a file that is being typed seldom parses.

/// Where the cursor is in a file's structure, judged only by the text before it.
#[derive(Default)]
pub(super) struct CursorContext<'t> {
    /// The keys that it is under, from the top.
    pub(super) path: Vec<String>,
    /// What is typed so far of the key or the value.
    pub(super) typed: &'t str,
    pub(super) could_be_key: bool,
    pub(super) could_be_value: bool,
}

/// The column at which a line's content starts, past any dashes.
fn content_column(line: &str) -> usize {
    let mut rest = line.trim_start_matches(' ');
    while let Some(item) = rest.strip_prefix("- ") {
        rest = item.trim_start_matches(' ');
    }
    line.len() - rest.len()
}

/// Follows the keys and the brackets in one line. `None` inside a comment.
fn scan_line(line: &str) -> Option<CursorContext<'_>> {
    // Each open bracket, with how many keys stood before it.
    let (mut path, mut open, mut start, mut quote) = (Vec::new(), Vec::<(char, usize)>::new(), 0, None);
    for (at, letter) in line.char_indices() {
        let is_at_start = line[start..at].trim().is_empty();
        match letter {
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != letter || line[..at].ends_with('\\')),
            '"' | '\'' if is_at_start => quote = Some(letter),
            '#' if at == 0 || line[..at].ends_with(' ') => return None,
            '{' | '[' if is_at_start => open.push((letter, path.len())),
            ':' if line[at + 1..].is_empty() || line[at + 1..].starts_with(' ') => {
                path.push(line[start..at].trim().trim_matches(['"', '\'']).to_owned())
            }
            ',' if let Some((_, depth)) = open.last() => path.truncate(*depth),
            '}' | ']' if let Some((_, depth)) = open.pop() => path.truncate(depth),
            _ => continue,
        }
        if quote.is_none() && !"\"'".contains(letter) {
            start = at + letter.len_utf8();
        }
    }
    let (bracket, depth) = open.last().copied().unwrap_or((' ', 0));
    let could_be_key = bracket != '[' && path.len() == depth && quote.is_none();
    let could_be_value = bracket != '{' || path.len() > depth;
    Some(CursorContext { path, typed: line[start..].trim_start(), could_be_key, could_be_value })
}

impl<'t> CursorContext<'t> {
    /// `None` inside a comment.
    pub(super) fn at(text: &'t str, offset: usize) -> Option<Self> {
        let mut lines = text[..offset].rsplit('\n');
        let line = lines.next()?;
        let (mut context, mut depth) = (scan_line(&line[content_column(line)..])?, content_column(line));
        for outer in lines.filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
            if content_column(outer) < depth {
                depth = content_column(outer);
                let keys = scan_line(outer[depth..].split(" #").next().unwrap_or_default()).unwrap_or_default().path;
                context.path.splice(0..0, keys);
            }
            if depth == 0 {
                break;
            }
        }
        Some(context)
    }
}
