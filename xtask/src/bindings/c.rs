//! Tests the C interface: its header, its quick start, its example, and that none of them leaks.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::{Reference, built, source};
use crate::support::{check_quick_start, from_manual, need_from_debian, output_of, require_equal};

const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];
const VALGRIND: [&str; 4] =
    ["--quiet", "--error-exitcode=1", "--leak-check=full", "--show-leak-kinds=definite,indirect,possible"];

pub fn test(shell: &Shell, reference: &Reference) -> Result<()> {
    need_from_debian(shell, &["gcc", "g++", "valgrind", "cppcheck"])?;
    let include = source("c/include");
    shell.write_file("main.c", from_manual("c", "c")?)?;
    let (linked_in, shared) = (["lib/libquipwright_c.a", "-lm", "-lpthread"], ["-Llib", "-lquipwright_c", "-lpthread"]);
    let programs = [
        ("main", "main.c".into(), linked_in),
        ("example", source("c/examples/bakery.c"), linked_in),
        ("interface", source("c/tests/interface.c"), shared),
        ("replay", source("c/tests/replay.c"), shared),
    ];
    cmd!(shell, "g++ {WARNINGS...} -fsyntax-only -x c++ {include}/quipwright.h").run()?;
    for (name, file, libraries) in programs {
        cmd!(
            shell,
            "cppcheck --quiet --error-exitcode=1 --enable=warning,style,portability --std=c99 -I {include} {file}"
        )
        .run()?;
        cmd!(shell, "gcc -std=c99 {WARNINGS...} -g -I {include} {file} {libraries...} -o {name}").run()?;
    }

    let _libraries = shell.push_env("LD_LIBRARY_PATH", "lib");
    check_quick_start(shell, "c", cmd!(shell, "valgrind {VALGRIND...} ./main"))?;
    let printed = output_of(cmd!(shell, "valgrind {VALGRIND...} ./example bakery"))?;
    require_equal("bakery.txt", &shell.read_file(source("c/examples/bakery.txt"))?, &printed)?;
    cmd!(shell, "valgrind {VALGRIND...} ./interface").run()?;
    let replay = shell.current_dir().join("replay");
    reference.check(shell, &[&replay.to_string_lossy()])?;

    // A game that ships compiled rules leaves out the YAML parser.
    let manifest = source("c/Cargo.toml");
    cmd!(
        shell,
        "cargo build --locked --manifest-path {manifest} --no-default-features --features minds,scripts,languages"
    )
    .run()?;
    let _libraries = shell.push_env("LD_LIBRARY_PATH", built(""));
    reference.check_compiled(shell, &[&replay.to_string_lossy()])?;
    let refused = cmd!(shell, "{replay} bakery out.save").stdin("").ignore_status().output()?;
    let cause = String::from_utf8_lossy(&refused.stderr);
    ensure!(
        !refused.status.success() && cause.contains("only one compiled pack"),
        "rule files were not refused: {cause}"
    );
    Ok(())
}
