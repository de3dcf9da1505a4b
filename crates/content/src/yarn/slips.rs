//! Warns of what is valid Yarn, and probably not what the writer meant.

use quipwright_lang::facts::did_you_mean;

use super::lower::{LIST_HEADERS, RULE_HEADERS};
use super::names::Names;
use super::project::Project;
use super::syntax::{Atom, Expr, ExprKind, File, Kind, Node, Words, all_in, nodes_of};
use super::template;
use super::types::Types;
use crate::forms::keys;
use crate::report::Report;

pub(super) const CODE: &str = "yarn-slip";
const KEYWORDS: [&str; 12] =
    ["if", "elseif", "else", "endif", "once", "endonce", "set", "declare", "jump", "detour", "stop", "wait"];
/// The built-in functions whose names a game is unlikely to come near by chance.
const DISTINCTIVE_FUNCTIONS: [&str; 5] = ["fact", "visited", "visited_count", "random_range", "has_any_content"];

pub(super) fn warn_of_slips(
    files: &[File<'_>],
    names: &Names<'_>,
    types: &Types<'_>,
    project: &Project,
    report: &mut Report,
) {
    for node in nodes_of(files) {
        // The reader takes in `allow` only after these have been given.
        if node.header(keys::ALLOW.name).any(|codes| codes.text.contains(CODE)) {
            report.allow(CODE, node.place);
        }
        check_headers(node, report);
        for statement in all_in(&node.body) {
            match &statement.kind {
                Kind::Command(words) => check_command(words, report),
                Kind::Line(line) => {
                    check_line(&line.words, report);
                    check_speaker(&line.words, project, report);
                }
                Kind::LineGroup(items) => {
                    for item in items {
                        check_speaker(&item.line.words, project, report);
                    }
                }
                _ => {}
            }
        }
    }
    for expression in types.expressions() {
        check_title_in(expression, names, report);
    }
    for function in types.symbols.iter().filter(|own| own.parameters.is_some() && project.fact(own.name).is_none()) {
        if let Some(hint) = did_you_mean(function.name, DISTINCTIVE_FUNCTIONS) {
            let message = format!("`{}` is taken to be a function of the game's", function.name);
            report.warning(CODE, function.place, message).hint(hint);
        }
    }
    let declared = || types.symbols.iter().filter(|symbol| symbol.value.is_some()).map(|symbol| symbol.name);
    for symbol in types.symbols.iter().filter(|symbol| symbol.is_set && symbol.value.is_none() && !symbol.is_read) {
        if let Some(hint) = did_you_mean(symbol.name, declared()) {
            report
                .warning(CODE, symbol.place, format!("`${}` is set, but never declared or read", symbol.name))
                .hint(hint);
        }
    }
}

/// Its text, up to the first value that it fills in.
fn opening_of(words: &Words) -> String {
    words.atoms.iter().map_while(|atom| if let Atom::Letter(letter) = atom { Some(letter) } else { None }).collect()
}

fn check_headers(node: &Node, report: &mut Report) {
    let known = || RULE_HEADERS.iter().chain(&LIST_HEADERS).map(|key| key.name);
    for (key, _) in node.headers.iter().filter(|(key, _)| !known().any(|name| key.text.eq_ignore_ascii_case(name))) {
        let hint = match key.text.to_lowercase().as_str() {
            "once" => Some("write `when: once`".to_owned()),
            "fresh" => Some("only a rule in YAML can be `fresh`".to_owned()),
            // Short names are near one another by chance.
            _ => did_you_mean(&key.text, known().filter(|name| name.len() > 4)),
        };
        if let Some(hint) = hint {
            report.warning(CODE, key.place, format!("the header `{}` means nothing here", key.text)).hint(hint);
        }
    }
}

fn check_command(words: &Words, report: &mut Report) {
    let opening = opening_of(words);
    let name = opening.split_whitespace().next().unwrap_or_default();
    if let Some(keyword) = KEYWORDS.iter().find(|keyword| name != **keyword && name.eq_ignore_ascii_case(keyword)) {
        report
            .warning(CODE, words.place, format!("`{name}` goes to the game as a command"))
            .hint(format!("Yarn's own is `{keyword}`"));
    }
}

fn check_line(words: &Words, report: &mut Report) {
    let opening = opening_of(words);
    if opening == "---" {
        report
            .warning(CODE, words.place, "this is said as a line")
            .advise("if a node starts above it, end the one before with `===`");
    } else if opening.starts_with("[[") && opening.ends_with("]]") {
        report
            .warning(CODE, words.place, "this is a link from Yarn Spinner 1, and is said as a line")
            .advise("write `-> Words`, and `<<jump Title>>` under it");
    }
}

/// Any name can speak, so only one that is nearly a character's is suspect.
fn check_speaker(words: &Words, project: &Project, report: &mut Report) {
    let is_known = |name: &str| project.character(name).is_some();
    let Some(name) = template::split_speaker(&words.atoms, is_known).0.and_then(|name| template::letters(&name)) else {
        return;
    };
    // `Bob` and `Rob` are two people, and so are `Guard1` and `Guard2`.
    let is_distinctive = name.chars().count() > 3 && !name.contains(char::is_numeric);
    if is_distinctive
        && !is_known(&name)
        && let Some(hint) = did_you_mean(&name, project.speakers())
    {
        report.warning(CODE, words.place, format!("`{name}` is not a declared character")).hint(hint);
    }
}

fn check_title_in(expression: &Expr, names: &Names<'_>, report: &mut Report) {
    if let ExprKind::Call(function, args) = &expression.kind
        && matches!(function.as_str(), "visited" | "visited_count")
        && let [Expr { kind: ExprKind::Text(title), place }] = &args[..]
        // A member of a group is `Title.Subtitle`.
        && [title.as_str(), title.rsplit_once('.').map_or("", |(group, _)| group)].iter().all(|own| names.titled(own).is_empty())
    {
        let hint = did_you_mean(title, names.titles.iter().map(|title| title.text.as_str()));
        report.warning(CODE, *place, format!("there is no node called `{title}`")).hint(hint);
    }
}
