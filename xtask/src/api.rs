//! Lists the public API, so that a change to it shows in a review.
//!
//! The crate `quipwright` only exports what the inner crates define, and rustdoc's JSON does not follow an export into
//! another crate. So this lists those crates, and keeps what is about the exported names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use xshell::{Shell, cmd};

use crate::support::require_equal;

const LISTING: &str = "xtask/api.txt";
/// From the top down. Where two have a type of one name, the upper one's is exported.
const DEFINING_CRATES: [&str; 6] = ["runtime", "mind", "core", "content", "program", "lang"];

pub fn write(shell: &Shell) -> Result<()> {
    Ok(shell.write_file(LISTING, list(shell)?)?)
}

pub fn check(shell: &Shell) -> Result<()> {
    require_equal("the public API", &shell.read_file(LISTING)?, &list(shell)?)
        .context("if the change is meant, run `cargo xtask api`")
}

fn list(shell: &Shell) -> Result<String> {
    let packages = DEFINING_CRATES.map(|name| format!("--package=quipwright-{name}"));
    // JSON is not stable yet. To unlock it for cargo too would rebuild every dependency, so it is done for rustdoc alone.
    cmd!(shell, "cargo doc --quiet --locked --no-deps --lib --package=quipwright {packages...}")
        .env("RUSTDOC", shell.current_dir().join("xtask/rustdoc-json"))
        .run()?;
    let items_of = |name: &str| -> Result<Vec<String>> {
        let json = shell.current_dir().join(format!("target/doc/{name}.json"));
        let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
        Ok(api.items().map(ToString::to_string).collect())
    };
    let exports = items_of("quipwright")?;
    let mut exported: BTreeSet<_> =
        exports.iter().filter_map(|item| item.strip_prefix("pub use quipwright::")).collect();

    let own_path = Regex::new(r"quipwright_\w+(?:::[a-z_]+)*(?:::([A-Z]\w*))?")?;
    let mut by_owner = BTreeMap::<String, String>::new();
    for name in DEFINING_CRATES {
        for item in items_of(&format!("quipwright_{name}"))? {
            if let Some(owner) = owner_of(&item, &own_path).filter(|owner| exported.contains(owner)) {
                let listing = by_owner.entry(owner.to_owned()).or_default();
                *listing += &own_path.replace_all(&item, "quipwright::$1");
                listing.push('\n');
            }
        }
        exported.retain(|name| !by_owner.contains_key(*name));
    }
    ensure!(exported.is_empty(), "none of {DEFINING_CRATES:?} defines {exported:?}");
    Ok(by_owner.into_values().collect())
}

/// The type of ours that a line of the listing is about: the first path, or in an `impl`, the type after `for`.
fn owner_of<'a>(item: &'a str, own_path: &Regex) -> Option<&'a str> {
    let subject = if item.starts_with("impl") { item.rsplit(" for ").next()? } else { item };
    let path = own_path.captures(subject)?;
    let before = &subject[..path.get(0)?.start()];
    // An inner crate's own export, or a foreign type that only holds one of ours.
    if before == "pub use " || before.ends_with(['<', '(']) {
        return None;
    }
    Some(path.get(1)?.as_str())
}
