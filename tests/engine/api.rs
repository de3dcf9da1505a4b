//! The public API. `.ci/run` holds `xtask/api.txt` equal to it.

use std::path::Path;

use crate::sources::{engine_source, source_of};

#[test]
fn every_public_function_is_called_in_an_example() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let source = engine_source();
    let comments: String = source.lines().filter_map(|line| line.trim_start().strip_prefix("///")).collect();
    let docs = comments + source_of(&root.join("docs/library.md")).as_str();
    let examples: String = docs.split("```").skip(1).step_by(2).collect();
    let listing = source_of(&root.join("xtask/api.txt"));
    let (mut is_own, mut functions) = (false, Vec::new());
    for line in listing.lines() {
        if line.starts_with("impl") {
            is_own = !line.contains(" for ");
        }
        let path = line.strip_prefix("pub fn ").filter(|_| is_own).and_then(|rest| rest.split('(').next());
        functions.extend(path.and_then(|path| {
            path.split("::").skip_while(|part| part.starts_with(char::is_lowercase)).nth(1)?.split('<').next()
        }));
    }
    assert!(functions.len() > 80);
    functions.retain(|name| !['.', ':'].iter().any(|before| examples.contains(&format!("{before}{name}("))));
    assert_eq!(functions, [""; 0]);
}
