//! Messages as bytes. `lsp_server`'s own reader trusts any length, and cannot tell a bad header from a bad body.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// The answer to what is not a message. Its id may be null, which a `Response` cannot say.
pub(super) struct Refusal(Json);

impl Refusal {
    fn new(id: &Json, code: ErrorCode, message: &str) -> Self {
        let id = Some(id).filter(|id| id.is_number() || id.is_string());
        Self(json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } }))
    }

    pub(super) fn send(self) -> io::Result<()> {
        let (body, mut output) = (self.0.to_string(), io::stdout().lock());
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush())
    }
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// The body of the next message, unless the input ends first.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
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

/// An editor's text can hold half of a UTF-16 pair. U+FFFD is as wide, so later edits still fit.
fn without_half_pairs(body: &[u8]) -> Vec<u8> {
    let unit = |at: usize| {
        let digits = body.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut mended, mut at) = (body.to_vec(), 0);
    while at < body.len() {
        at += match (unit(at), unit(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                mended[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ => 1 + usize::from(body[at] == b'\\'),
        };
    }
    mended
}

pub(super) fn parse(body: &[u8]) -> Result<Message, Refusal> {
    let json: Json = serde_json::from_slice(body)
        .or_else(|_| serde_json::from_slice(&without_half_pairs(body)))
        .map_err(|error| Refusal::new(&Json::Null, ErrorCode::ParseError, &format!("this is not JSON: {error}")))?;
    // A request with a bad id would pass for a notification, and never be answered.
    let is_sound = |message: &Message| !matches!(message, Message::Notification(_)) || json["id"].is_null();
    Message::deserialize(&json).ok().filter(is_sound).ok_or_else(|| {
        Refusal::new(&json["id"], ErrorCode::InvalidRequest, "this is not a request, a notification or a response")
    })
}
