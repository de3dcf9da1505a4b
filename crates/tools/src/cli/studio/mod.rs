//! `quip studio`. The page is in `studio/page`, and `requests` lists what it can ask.

mod beliefs;
mod changes;
mod controls;
mod conversation;
mod coverage;
mod draft;
mod editor;
mod entry;
mod file_source;
mod gallery;
mod history;
mod keep;
mod map;
mod minds;
mod origin;
mod project;
mod requests;
mod router;
mod rules;
mod run;
mod screenplay;
mod script;
mod series;
mod server;
mod session;
mod summon;
mod trial;
mod why;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use file_source::FileSource;
use router::Router;
use serde_json::json;

use super::console::{Console, Failure, existing};
use super::{Assets, WorldOptions};

const USUAL_PORT: u16 = 4700;

/// The arguments of `quip studio`.
#[derive(clap::Args)]
pub(super) struct Studio {
    /// A rule file, or a folder of them. Without it, a gallery of the example worlds
    #[arg(value_name = "RULES")]
    path: Option<PathBuf>,
    /// More rules to lay on top, such as a mod; may be repeated
    #[arg(long, value_name = "RULES", requires = "path")]
    layer: Vec<PathBuf>,
    /// The port to listen on; 0 is any. Without it, 4700 if that is free
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

/// Any program on this machine can reach the port, and only one that has been told this is answered.
fn new_secret() -> Result<String, Failure> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Failure::Failed(format!("cannot make a secret: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Why a file could not be written.
fn cause_of(failure: Failure) -> String {
    if let Failure::Failed(cause) = failure { cause } else { "the file could not be written".to_owned() }
}

impl Studio {
    pub(super) fn run(
        self,
        options: WorldOptions,
        assets: &'static Assets,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let paths: Vec<_> = self.path.into_iter().chain(self.layer).collect();
        for path in &paths {
            existing(path)?;
        }
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match self.port {
            Some(port) => {
                listen(port).map_err(|error| Failure::Failed(format!("cannot listen on port {port}: {error}")))?
            }
            None => listen(USUAL_PORT).or_else(|_| listen(0))?,
        };
        let source = if paths.is_empty() { None } else { Some(FileSource::Disk(paths)) };
        let router = Router::new(source, &assets.examples, options)?;
        let secret = new_secret()?;
        let address = format!("http://{}/{secret}/", listener.local_addr()?);
        console.result(&json!({ "address": address }), &address)?;
        console.flush()?;
        console.remark("Open that address in a browser. Ctrl-C stops the studio.");
        Ok(server::serve(listener, &secret, &assets.studio_page, router)?)
    }
}
