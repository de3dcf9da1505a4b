//! Stands in for the studio's page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub struct Studio {
    server: Child,
    pub host: String,
    pub secret: String,
}

impl Studio {
    pub fn start(command: &mut Command) -> Self {
        let mut server = command.args(["--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, secret) = address.trim_start_matches("http://").trim_end_matches('/').split_once('/').unwrap();
        Self { server, host: host.to_owned(), secret: secret.to_owned() }
    }

    /// `head` is the first line and any headers. Gives the status, and all that follows it.
    pub fn send(&self, head: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let request = format!("{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        // A server that refuses a request may hang up before it has all been sent.
        _ = stream.write_all(request.as_bytes());
        _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        (reply[9..12].parse().unwrap(), reply)
    }

    pub fn post(&self, body: &str) -> (u16, String) {
        let Self { host, secret, .. } = self;
        self.send(&format!("POST /{secret}/ask HTTP/1.1\r\nHost: {host}\r\nContent-Type: application/json"), body)
    }

    pub fn ask(&self, request: Value) -> Value {
        let (status, reply) = self.post(&request.to_string());
        assert_eq!(status, 200, "{reply}");
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
