//! `quip serve`

use quipwright_runtime::protocol::{self, Reply};
use serde_json::{Value, json};

use super::console::{Console, Failure};
use super::queries::Lines;
use super::{Rules, WorldOptions};

/// The arguments of `quip serve`.
#[derive(clap::Args)]
pub(super) struct Serve {
    #[command(flatten)]
    rules: Rules,
}

impl Serve {
    pub(super) fn run(self, world_options: &WorldOptions, console: &mut Console) -> Result<(), Failure> {
        let (mut world, loader) = (world_options.world(&self.rules.load(console)?, console)?, self.rules.loader()?);
        let mut lines = Lines::of_stdin();
        while let Some((_, line)) = lines.next()? {
            // A world reads no files, so this one request is answered here.
            let is_reload = |line: &str| {
                line.contains("reload") && protocol::parse::<Value>(line).is_ok_and(|request| request["op"] == "reload")
            };
            match line {
                Ok(line) if is_reload(&line) => console.json(&match loader.load() {
                    Ok(rulebook) => json!(Reply::Loaded { dropped: world.reload(&rulebook) }),
                    Err(error) => json!({ "error": { "message": "the rules have errors, so the old ones stay", "diagnostics": error.diagnostics() } }),
                })?,
                Ok(line) => console.raw(&world.dispatch(&line))?,
                Err(cause) => console.json(&Reply::error(cause))?,
            }
            console.flush()?;
        }
        Ok(())
    }
}
