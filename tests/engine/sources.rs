//! What the engine's own source may say.

use std::path::Path;

/// The text of a file, or of all the files below a folder.
pub fn source_of(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

pub fn engine_source() -> String {
    source_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates"))
}

#[test]
fn no_emotion_trait_or_norm_is_named_in_the_engine() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let source = engine_source();
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let words: std::collections::HashSet<_> =
        code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let occ = source_of(&root.join("rules/std/occ.yaml"));
    let emotions: Vec<_> = occ
        .lines()
        .filter(|line| line.contains("{pleasant: true") || line.contains("{pleasant: false"))
        .filter_map(|line| line.trim().split(':').next())
        .collect();
    assert_eq!(emotions.len(), 22);
    for name in
        emotions.into_iter().chain(["humourless", "temperament", "neuroticism", "arousal", "handshake", "farewell"])
    {
        assert!(!words.contains(name), "{name}");
    }
}
