//! Joins the pieces that a pipe delivers into lines, in bounded memory.

use std::collections::VecDeque;

/// The rest of a longer line is dropped.
const MAX_LINE: usize = 16 * 1024;

#[derive(Default)]
pub(super) struct Lines {
    partial: Vec<u8>,
    complete: VecDeque<(String, bool)>,
    /// Whether the line delivered last ended in a space.
    pub padded: bool,
}

impl Lines {
    /// CR, LF and CRLF all end a line.
    pub fn push(&mut self, bytes: &[u8]) {
        for (index, piece) in bytes.split(|byte| b"\r\n".contains(byte)).enumerate() {
            if index > 0 {
                self.finish();
            }
            let room = MAX_LINE - self.partial.len();
            self.partial.extend(&piece[..piece.len().min(room)]);
        }
    }

    /// Ends the line in progress. Blank lines are not kept.
    pub fn finish(&mut self) {
        let text = String::from_utf8_lossy(&self.partial);
        let line = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\0'));
        if !line.is_empty() {
            self.complete
                .push_back((line.to_owned(), text.ends_with([' ', '\t'])));
        }
        self.partial.clear();
    }

    pub fn pop(&mut self) -> Option<String> {
        let line;
        (line, self.padded) = self.complete.pop_front()?;
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let bytes = b"\xef\xbb\xbfOK\r\n\r\n7,7 \rMESSAGE \xff\nunfinished";
        for size in 1..bytes.len() {
            let mut lines = Lines::default();
            bytes.chunks(size).for_each(|chunk| lines.push(chunk));
            let all: Vec<_> = std::iter::from_fn(|| lines.pop()).collect();
            assert_eq!(all, ["OK", "7,7", "MESSAGE \u{fffd}"]);
        }
    }

    #[test]
    fn an_endless_line_is_cut() {
        let mut lines = Lines::default();
        (0..100).for_each(|_| lines.push(&[b'x'; 4096]));
        lines.push(b"\n7,7\n");
        assert_eq!(lines.pop().unwrap().len(), MAX_LINE);
        assert_eq!(lines.pop().unwrap(), "7,7");
    }
}
