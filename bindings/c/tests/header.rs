//! The header is committed, so that a game needs no generator.

use std::path::Path;

/// To write the header again: `QUIP_WRITE_HEADER=1 cargo test --test header`.
#[test]
fn the_header_is_what_the_source_gives() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    let (generated, path) = (String::from_utf8(generated).unwrap(), root.join("include/quipwright.h"));
    if std::env::var_os("QUIP_WRITE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap().lines().eq(generated.lines()), "the header is out of date");
}
