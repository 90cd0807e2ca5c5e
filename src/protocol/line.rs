//! Splits a pipe into lines, in bounded memory.

use std::io::{self, BufRead, ErrorKind};

/// The longest line that [`LineReader`] keeps, in bytes.
pub const MAX_LINE_BYTES: usize = 64 * 1024;

/// Why a line's text is not exactly what was sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineDefect {
    /// Only the first [`MAX_LINE_BYTES`] were kept.
    #[error("the line is longer than {MAX_LINE_BYTES} bytes")]
    TooLong,
    /// The invalid bytes were replaced by U+FFFD.
    #[error("the line is not valid UTF-8")]
    NotUtf8,
}

/// One line of a pipe.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The text, without its line end, byte-order mark and surrounding white space.
    pub text: String,
    /// What was wrong with the bytes, if anything.
    pub defect: Option<LineDefect>,
}

impl From<&str> for Line {
    fn from(text: &str) -> Self {
        Line::decode(text.as_bytes(), false)
    }
}

impl Line {
    fn decode(bytes: &[u8], cut: bool) -> Line {
        let defect = if cut {
            Some(LineDefect::TooLong)
        } else {
            str::from_utf8(bytes).err().map(|_| LineDefect::NotUtf8)
        };
        // 0x1a is the end-of-file mark that DOS tools append.
        let padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
        let text = String::from_utf8_lossy(bytes)
            .trim_matches(padding)
            .to_owned();
        Line { text, defect }
    }
}

/// Yields the lines that are not blank. LF, CRLF and a bare CR all end a line, and so does the
/// end of input. A line is yielded as soon as its end arrives.
///
/// ```
/// let mut lines = fivemill::protocol::LineReader::new(&b"\xef\xbb\xbfOK\r\n\r\n7,7 "[..]);
/// assert_eq!(lines.next().unwrap().unwrap().text, "OK");
/// assert_eq!(lines.next().unwrap().unwrap().text, "7,7");
/// assert!(lines.next().is_none());
/// ```
#[derive(Debug)]
pub struct LineReader<R> {
    input: R,
    bytes: Vec<u8>,
}

impl<R: BufRead> LineReader<R> {
    /// Reads lines from `input`.
    pub fn new(input: R) -> Self {
        let bytes = Vec::new();
        LineReader { input, bytes }
    }

    fn read_line(&mut self) -> io::Result<Option<Line>> {
        self.bytes.clear();
        let mut cut = false;
        loop {
            let chunk = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            if chunk.is_empty() {
                return Ok((!self.bytes.is_empty()).then(|| Line::decode(&self.bytes, cut)));
            }
            let end = chunk.iter().position(|&b| b == b'\n' || b == b'\r');
            let length = end.unwrap_or(chunk.len());
            let room = MAX_LINE_BYTES - self.bytes.len();
            cut |= length > room;
            self.bytes.extend_from_slice(&chunk[..length.min(room)]);
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(Line::decode(&self.bytes, cut)));
            }
        }
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.read_line() {
                Ok(Some(line)) if line.text.is_empty() && line.defect.is_none() => {}
                other => return other.transpose(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::BufReader;

    fn read(bytes: &[u8]) -> Vec<Line> {
        let lines = LineReader::new(BufReader::with_capacity(3, bytes));
        lines.map(Result::unwrap).collect()
    }

    #[test]
    fn every_line_end_reads_alike() {
        let expected = ["a b", "cdefg", "h", "i"].map(Line::from);
        assert_eq!(read(b"\xef\xbb\xbfa b\r\n\n cdefg\rh\t\ni\x1a"), expected);
    }

    #[test]
    fn a_bad_line_is_marked_and_the_next_is_clean() {
        let mut bytes = vec![b'x'; MAX_LINE_BYTES];
        bytes.push(b'\n');
        bytes.extend(vec![b'x'; MAX_LINE_BYTES + 1]);
        bytes.extend(b"\n\xff\nOK");
        let lines = read(&bytes);
        let defects: Vec<_> = lines.iter().map(|line| line.defect).collect();
        let (long, invalid) = (LineDefect::TooLong, LineDefect::NotUtf8);
        assert_eq!(defects, [None, Some(long), Some(invalid), None]);
        assert_eq!(lines[1].text.len(), MAX_LINE_BYTES);
        assert_eq!(lines[3].text, "OK");
    }
}
