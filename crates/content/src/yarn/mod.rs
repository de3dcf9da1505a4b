//! Yarn Spinner's language, as a second spelling of rules. Each file is lowered to the tree that YAML for the same rules would
//! give, with places in the Yarn file. So the one reader, and all the tools, work on it as they do on YAML.
//!
//! `rows` and `parse` read a file into `syntax`. `types` and `names` check all files together. `lower` and `steps` make the trees, with `code`
//! for expressions and `template` for the words of lines.

mod code;
mod cursor;
mod enums;
mod expression;
mod helpers;
mod lower;
mod names;
mod parse;
mod project;
mod rows;
mod slips;
mod steps;
mod syntax;
mod template;
mod types;

use quipwright_lang::facts::NameMap;
pub use template::{LineValues, from_string_table};

use crate::report::Report;
use crate::source::Source;
use crate::yaml::Tree;

/// What the id of a line starts with, as in `#line:0e8a7ce`.
pub const LINE_ID_PREFIX: &str = "line:";

/// A made-up id for a line, in the form that Yarn's own tools write.
pub fn line_id(hash: u64) -> String {
    format!("{LINE_ID_PREFIX}{:08x}", hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32)
}

/// The Yarn files of a load, as rules.
pub(crate) struct Lowered<'s> {
    /// One for each file, in order.
    pub(crate) trees: Vec<Tree<'s>>,
    /// By the id of the line.
    pub(crate) values: NameMap<LineValues>,
}

/// `yaml` has the rest of the rules, whose characters, facts and ids these can use. There is no result if they have errors.
pub(crate) fn lower<'s>(sources: &[&'s Source], yaml: &[&Tree<'_>], report: &mut Report) -> Option<Lowered<'s>> {
    let errors = report.errors();
    let mut files: Vec<_> = sources.iter().map(|source| parse::parse(source, report)).collect();
    if report.errors() > errors {
        return None;
    }
    names::give_line_ids(&mut files);
    let project = project::Project::of(yaml, report);
    let (names, types) = (names::Names::check(&files, report), types::Types::infer(&files, &project, report));
    if report.errors() > errors {
        return None;
    }
    slips::warn_of_slips(&files, &names, &types, &project, report);
    let (documents, values) = lower::lower(&files, &names, &types, &project, report);
    let trees = documents.into_iter().zip(sources).map(|(document, source)| document.into_tree(source)).collect();
    (report.errors() == errors).then_some(Lowered { trees, values })
}
