use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(mut command: Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"))).collect()
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A scratch folder to run `quip` in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a folder of the checkout to the same place here.
    pub fn copy(&self, folder: &str) {
        for entry in checkout().join(folder).read_dir().unwrap() {
            let name = format!("{folder}/{}", entry.unwrap().file_name().to_str().unwrap());
            match std::fs::read(checkout().join(&name)) {
                Ok(bytes) => self.write(&name, bytes),
                Err(_) => self.copy(&name),
            }
        }
    }

    pub fn command(&self, words: &str) -> Command {
        self.prepared(Command::new(env!("CARGO_BIN_EXE_quip")), words)
    }

    /// After a shell has set limits on it.
    #[cfg(target_os = "linux")]
    pub fn command_under(&self, limits: &str, words: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-ec", &format!(r#"{limits}; exec "$0" "$@""#), env!("CARGO_BIN_EXE_quip")]);
        self.prepared(shell, words)
    }

    fn prepared(&self, mut command: Command, words: &str) -> Command {
        command.current_dir(self.0.path()).args(shlex::split(words).unwrap());
        // The studio keeps its runs there.
        command.env("XDG_STATE_HOME", self.path(".state"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn quip(&self, words: &str) -> Run {
        self.feed(words, "")
    }

    pub fn feed(&self, words: &str, input: &str) -> Run {
        Run::of(self.command(words), input)
    }
}

/// What `quip check` finds in these rules, each as `code rule`.
pub fn findings(yaml: &str) -> Vec<String> {
    let found = json_lines(&Desk::new(&[("rules.yaml", yaml)]).quip("check rules.yaml --json").out);
    found
        .iter()
        .map(|one| format!("{} {}", one["code"].as_str().unwrap(), one["rule"].as_str().unwrap_or("-")))
        .collect()
}
