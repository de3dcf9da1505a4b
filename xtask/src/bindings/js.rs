//! Tests the npm package, in Node and in a browser, and the size of the smallest game in WebAssembly.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::{Reference, built, source};
use crate::support::{check_quick_start, files_in, from_manual, need_from_debian, output_of, require_equal};
use crate::toolchains::{NPM_QUIETLY, WASM, with_wasm};

/// For a game of barks, with no features.
const MOST_WASM_BYTES: u64 = 1_000_000;

pub fn test(shell: &Shell, reference: &Reference) -> Result<()> {
    need_from_debian(shell, &["npm", "chromium"])?;
    let shell = &with_wasm(shell)?;

    let (package, here) = (source("js"), shell.current_dir());
    {
        let _folder = shell.push_dir(&package);
        cmd!(shell, "npm ci {NPM_QUIETLY...}").run()?;
        cmd!(shell, "npm run --silent check").run()?;
        cmd!(shell, "npm pack --silent --pack-destination {here}").run()?;
    }
    shell.write_file("package.json", r#"{"type": "module"}"#)?;
    let archives = files_in(shell, ".", "tgz")?;
    cmd!(shell, "npm install {NPM_QUIETLY...} {archives...}").run()?;
    cmd!(shell, "ln -s {package}/node_modules/playwright-core node_modules").run()?;
    cmd!(shell, "cp -r {package}/tests/. .").run()?;
    shell.write_file("main.js", from_manual("javascript", "js")?)?;
    shell.write_file("index.html", from_manual("javascript", "html")?)?;

    let tsc = package.join("node_modules/.bin/tsc");
    cmd!(shell, "{tsc} --noEmit --strict --module nodenext --target es2022 types.ts").run()?;
    check_quick_start(shell, "javascript", cmd!(shell, "node main.js"))?;
    cmd!(shell, "node --test --test-reporter spec package.test.js").run()?;
    reference.check(shell, &["node", "replay.js"])?;
    reference.check(shell, &["node", "replay-in-browser.js"])?;
    check_smallest_game(shell)
}

/// Builds `bindings/barks`, has it say a line in Node, and checks its size.
fn check_smallest_game(shell: &Shell) -> Result<()> {
    let (replay, rules) = (built("replay"), source("barks/rules.yaml"));
    cmd!(shell, "{replay} --compile {rules} barks.quip").run()?;
    {
        let _folder = shell.push_dir(source("barks"));
        cmd!(shell, "cargo build --locked --package barks --profile wasm --target {WASM}").run()?;
    }
    let module = source(&format!("target/{WASM}/wasm/barks.wasm"));
    let play = |pack: &str| output_of(cmd!(shell, "node barks.js {module} {pack}"));
    require_equal("the smallest game", "mara: A zombie. Leave it to me.\notis: Gladly.\n", &play("barks.quip")?)?;
    let refusal = play("bakery.quip")?;
    ensure!(refusal.contains("feature `minds`"), "rules with minds gave: {refusal}");
    let bytes = module.metadata()?.len();
    println!("the smallest game is {bytes} bytes of WebAssembly");
    ensure!(bytes <= MOST_WASM_BYTES, "that is over the limit of {MOST_WASM_BYTES}");
    Ok(())
}
