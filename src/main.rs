//! The `quip` command.

use include_dir::include_dir;
use quipwright_tools::Assets;

// These folders are in this package, so it is the one that can embed them.
static ASSETS: Assets = Assets {
    examples: include_dir!("$CARGO_MANIFEST_DIR/rules"),
    studio_page: include_dir!("$CARGO_MANIFEST_DIR/studio/page"),
};

fn main() -> std::process::ExitCode {
    quipwright_tools::run(std::env::args_os(), &ASSETS)
}
