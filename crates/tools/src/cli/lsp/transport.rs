//! Reads and writes JSON-RPC messages.
//!
//! `lsp_server` has a reader too, but it trusts any length, and cannot tell a bad header from a bad body.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// A body that is not a JSON-RPC message, with the error that it has to be answered with.
pub(super) struct InvalidMessage {
    /// Its `id` if that is a number or a string, or else null.
    id: Json,
    code: ErrorCode,
    message: String,
}

impl InvalidMessage {
    /// The response is built by hand, since no typed one can have both a null and a fractional id.
    pub(super) fn send_error(self) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.message });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        let mut output = io::stdout().lock();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush())
    }
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub(super) fn send_notification<N: gen_lsp_types::Notification>(params: N::Params) -> io::Result<()> {
    send(Notification::new(N::METHOD.into(), params))
}

/// Responses are ignored, so every request can have the same id.
pub(super) fn send_request<R: gen_lsp_types::Request>(params: R::Params) -> io::Result<()> {
    send(Request::new(0.into(), R::METHOD.into(), params))
}

/// The body of the next message, unless the input ends first.
pub(super) fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    for line in input.lines() {
        match line?.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None => {
                let bad = || io::Error::new(io::ErrorKind::InvalidData, "a message has no valid `Content-Length`");
                let (length, mut body) = (length.ok_or_else(bad)?, Vec::new());
                return Ok((input.take(length).read_to_end(&mut body)? as u64 == length).then_some(body));
            }
        }
    }
    Ok(None)
}

/// An editor's text can hold half of a UTF-16 surrogate pair, which `serde_json` rejects. This puts U+FFFD in its
/// place, which is as wide, so that the positions in later edits still fit.
fn replace_lone_surrogates(body: &[u8]) -> Vec<u8> {
    let unit = |at: usize| {
        let digits = body.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut repaired, mut at) = (body.to_vec(), 0);
    while at < body.len() {
        at += match (unit(at), unit(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                repaired[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ => 1 + usize::from(body[at] == b'\\'),
        };
    }
    repaired
}

pub(super) fn parse(body: &[u8]) -> Result<Message, InvalidMessage> {
    let parsed = serde_json::from_slice(body).or_else(|_| serde_json::from_slice(&replace_lone_surrogates(body)));
    let json: Json = parsed.map_err(|error| InvalidMessage {
        id: Json::Null,
        code: ErrorCode::ParseError,
        message: format!("this is not JSON: {error}"),
    })?;
    let id = &json["id"];
    // A request with a bad id would pass for a notification, and never be answered.
    let is_valid = |message: &Message| !matches!(message, Message::Notification(_)) || id.is_null();
    Message::deserialize(&json).ok().filter(is_valid).ok_or_else(|| InvalidMessage {
        id: if id.is_number() || id.is_string() { id.clone() } else { Json::Null },
        code: ErrorCode::InvalidRequest,
        message: "this is not a request, a notification or a response".to_owned(),
    })
}
