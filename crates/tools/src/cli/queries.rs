//! Reads JSON lines, as they come.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use quipwright_content::{encoding, files};
use quipwright_lang::limits;

use super::console::{Failure, existing};

/// A reader that gives each line that is not blank, with its number. A line that cannot be read gives the cause.
pub(super) struct Lines {
    input: Box<dyn BufRead>,
    number: usize,
}

impl Lines {
    pub(super) fn of_stdin() -> Self {
        Self { input: Box::new(io::stdin().lock()), number: 0 }
    }

    /// `-` is standard input. A file may also be UTF-16, as Windows shells write it.
    pub(super) fn open(path: &Path) -> Result<Self, Failure> {
        if path == Path::new("-") {
            return Ok(Self::of_stdin());
        }
        let failed = |cause: String| Failure::WrongCall(format!("{}: {cause}", path.display()));
        let file = File::open(existing(path)?).map_err(|error| failed(error.to_string()))?;
        let mut input = io::BufReader::new(file);
        let start = input.fill_buf().map_err(|error| failed(error.to_string()))?;
        if !matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, ..] | [0, ..]) {
            return Ok(Self { input: Box::new(input), number: 0 });
        }
        let bytes = files::read(path).1.map_err(failed)?;
        if bytes.len() > limits::FILE_BYTES {
            return Err(failed("this file is too large to read as UTF-16".to_owned()));
        }
        Ok(Self { input: Box::new(io::Cursor::new(encoding::decode(bytes).0)), number: 0 })
    }

    pub(super) fn next(&mut self) -> io::Result<Option<(usize, Result<String, String>)>> {
        loop {
            let mut bytes = Vec::new();
            if self.input.by_ref().take(limits::FILE_BYTES as u64).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            self.number += 1;
            if bytes.len() == limits::FILE_BYTES && !bytes.ends_with(b"\n") {
                self.input.skip_until(b'\n')?;
                return Ok(Some((self.number, Err(format!("this line is over {} MiB", limits::FILE_BYTES >> 20)))));
            }
            let line = String::from_utf8(bytes).map_err(|_| "this line is not UTF-8".to_owned());
            let line =
                line.map(|line| line.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').trim().to_owned());
            if line.as_deref() != Ok("") {
                return Ok(Some((self.number, line)));
            }
        }
    }
}
