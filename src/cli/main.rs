//! The `quip` command.

fn main() -> std::process::ExitCode {
    quipwright::cli::run(std::env::args_os())
}
