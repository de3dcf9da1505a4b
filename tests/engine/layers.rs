//! The source's own structure: imports point one way.

use std::path::Path;

const LAYERS: [&str; 13] = [
    "error", "limits", "facts", "lang", "matcher", "script", "dialogue", "content", "world", "analysis", "protocol",
    "scene", "cli",
];

fn source_of(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => {
            std::fs::read_to_string(if path.exists() { path.to_owned() } else { path.with_extension("rs") }).unwrap()
        }
    }
}

#[test]
fn each_layer_uses_only_those_below_it() {
    for (level, layer) in LAYERS.iter().enumerate() {
        let source = source_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for used in
            code.split("crate::").skip(1).map(|path| path.split(|letter: char| !letter.is_alphabetic()).next().unwrap())
        {
            assert!(LAYERS[..=level].contains(&used), "`{layer}` uses `{used}`");
        }
        assert!(*layer == "content" || !code.contains("serde_saphyr"), "`{layer}` knows YAML");
    }
}
