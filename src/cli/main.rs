//! The `quip` command.

fn main() -> std::process::ExitCode {
    quipwright::cli::main()
}
