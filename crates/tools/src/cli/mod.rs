//! The `quip` command: its arguments, and a module for each of its commands.

mod ask;
mod assets;
mod bench;
mod build;
mod check;
mod console;
mod folder;
mod import;
mod lines;
mod lsp;
mod new;
mod options;
mod output;
mod pack;
mod paths;
mod play;
mod queries;
mod reach;
mod schema;
mod serve;
mod simulate;
mod studio;
mod test;

use std::process::ExitCode;

pub use assets::Assets;
use clap::{Parser, Subcommand};
use console::Console;
use options::{Rules, WorldOptions};
use quipwright_lang::Locale;
use quipwright_runtime::world::World;

/// The whole command line: a subcommand, and the options that all of them share.
#[derive(Parser)]
#[command(
    name = "quip",
    about = "Decides what game characters say and do",
    version,
    after_help = "Exit status: 0 fine, 1 faults in the content or a failed test, 2 a wrong call."
)]
struct Cli {
    #[command(subcommand)]
    command: Subcommands,
    /// Print JSON lines
    #[arg(long, global = true)]
    json: bool,
    /// Where chance starts from
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The language of lines, such as de or pt-BR
    #[arg(long, global = true, value_parser = |text: &str| Locale::of_player(text).map(|locale| locale.tag))]
    locale: Option<String>,
}

/// The subcommands of `quip`, whose comments are their help text.
#[derive(Subcommand)]
enum Subcommands {
    /// Make a small working project
    New(new::New),
    /// Raise events by hand and watch the answers; saving a file reloads it
    Play(play::Play),
    /// Play the rules and watch characters think, in a browser
    Studio(studio::Studio),
    /// Run the scenes
    Test(test::Test),
    /// Run a world by itself over many seeds, and report what happened
    Simulate(simulate::Simulate),
    /// Speak the JSON protocol on standard input and output
    Serve(serve::Serve),
    /// Answer one query, or a file of them
    Ask(ask::Ask),
    /// Report what is wrong with rules
    Check(check::Check),
    /// For each rule, find a query that it wins, or say why there is none
    Reach(reach::Reach),
    /// Give lines ids, send them to translators and actors, and take translations in
    #[command(subcommand)]
    Lines(lines::Lines),
    /// Be a language server for an editor, on standard input and output
    Lsp(lsp::Lsp),
    /// Print a JSON Schema for rule files
    Schema,
    /// Print one of the packs that `use` brings in
    Pack(pack::Pack),
    /// Compile rules into one file that a game loads quickly, with no YAML parser
    Build(build::Build),
    /// Measure how fast rules load and answer
    Bench(bench::Bench),
    /// Convert rules from another system
    #[command(subcommand)]
    Import(import::Import),
}

/// Has a world match as it would on a processor with no wide vectors, so that tests and benchmarks reach both paths.
pub fn use_portable_search(world: &mut World) {
    world.engine.state.forgo_wide_vectors();
}

/// Runs a command. The first word is the program's name.
pub fn run(words: impl IntoIterator<Item = std::ffi::OsString>, assets: &'static Assets) -> ExitCode {
    let cli = Cli::parse_from(words);
    let mut console = Console::new(cli.json);
    let locale = cli.locale.as_deref().and_then(|tag| Locale::parse(tag).ok());
    let world_options = WorldOptions { seed: cli.seed, locale: cli.locale };
    let outcome = match cli.command {
        Subcommands::New(new) => new.run(&mut console),
        Subcommands::Play(play) => play.run(&world_options, &mut console),
        Subcommands::Studio(studio) => studio.run(world_options, assets, &mut console),
        Subcommands::Test(test) => test.run(cli.seed, &mut console),
        Subcommands::Simulate(simulate) => simulate.run(cli.seed, &mut console),
        Subcommands::Serve(serve) => serve.run(&world_options, &mut console),
        Subcommands::Ask(ask) => ask.run(&world_options, &mut console),
        Subcommands::Check(check) => check.run(&mut console),
        Subcommands::Reach(reach) => reach.run(&mut console),
        Subcommands::Lines(lines) => lines.run(locale, &mut console),
        Subcommands::Lsp(lsp) => lsp.run(),
        Subcommands::Schema => schema::run(&mut console),
        Subcommands::Pack(pack) => pack.run(&mut console),
        Subcommands::Build(build) => build.run(&mut console),
        Subcommands::Bench(bench) => bench.run(cli.seed, &mut console),
        Subcommands::Import(import) => import.run(&mut console),
    };
    console.finish(outcome)
}
