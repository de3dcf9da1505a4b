//! An editor's side of the language server protocol, over real pipes. The benchmark uses it too.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

/// A running `quip lsp`, with every message that it has sent and that a test has not read yet.
pub struct Editor {
    server: Child,
    input: ChildStdin,
    messages: Receiver<Json>,
    version: u64,
}

pub fn uri(path: &Path) -> String {
    let escaped = path
        .to_str()
        .unwrap()
        .bytes()
        .map(|byte| if byte.is_ascii_graphic() { char::from(byte).to_string() } else { format!("%{byte:02X}") });
    format!("file://{}", escaped.collect::<String>())
}

fn read_message(output: &mut impl BufRead) -> Option<Json> {
    let header: Vec<_> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = header.first()?.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    serde_json::from_reader(output.take(length)).ok()
}

impl Editor {
    /// Starts the server, and sends it nothing.
    pub fn spawn() -> Self {
        let mut server = Command::new(env!("CARGO_BIN_EXE_quip"))
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (input, mut output, (sender, messages)) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|message| sender.send(message))
        });
        Self { server, input, messages, version: 0 }
    }

    /// Starts the server, and initializes it with this folder as the workspace.
    pub fn start(folder: &Path) -> Self {
        let mut editor = Self::spawn();
        let capabilities = json!({ "textDocument": { "publishDiagnostics": { "relatedInformation": true }, "hover": { "contentFormat": ["markdown"] } } });
        let reply = editor.request("initialize", json!({ "rootUri": uri(folder), "capabilities": capabilities }));
        assert_eq!(reply["result"]["capabilities"]["hoverProvider"], true);
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn send(&mut self, body: &str) {
        self.input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Json) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The next message that `is_wanted`. Those before it are dropped.
    pub fn wait_for(&self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        std::iter::repeat_with(|| self.messages.recv_timeout(Duration::from_secs(120)).expect("a message"))
            .find(is_wanted)
            .unwrap()
    }

    pub fn request(&mut self, method: &str, params: Json) -> Json {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string());
        self.wait_for(|message| message["id"] == 1)
    }

    /// The next diagnostics that are published for this file.
    pub fn diagnostics(&self, path: &Path) -> Vec<Json> {
        self.wait_for(|message| message["params"]["uri"] == uri(path))["params"]["diagnostics"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub fn open(&mut self, path: &Path, text: &str) -> Vec<Json> {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri(path), "languageId": "yaml", "version": 0, "text": text } }),
        );
        self.diagnostics(path)
    }

    /// Sends an edit, and returns the first diagnostics that are published for the new version.
    pub fn change(&mut self, path: &Path, change: Json) -> Vec<Json> {
        self.version += 1;
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": uri(path), "version": self.version }, "contentChanges": [change] }),
        );
        let answer = self
            .wait_for(|message| message["params"]["uri"] == uri(path) && message["params"]["version"] == self.version);
        answer["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn stop(mut self) {
        assert_eq!(self.request("shutdown", Json::Null).get("result"), Some(&Json::Null));
        self.notify("exit", Json::Null);
        assert!(self.server.wait().unwrap().success());
    }
}
