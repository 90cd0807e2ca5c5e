//! Text files as people save them: any common encoding, any line ending.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Reads a text file of at most `limit` bytes. See [`decode`] for the encodings.
pub fn read(path: &Path, limit: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(limit.saturating_add(1))
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let message = format!("the file is larger than the limit of {limit} bytes");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(decode(&bytes))
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark; anything else is read as Latin-1.
/// Every line ending becomes `\n`, and a no-break space a plain one.
pub fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            match std::str::from_utf8(bytes) {
                Ok(text) => text.to_owned(),
                Err(_) => bytes.iter().copied().map(char::from).collect(),
            }
        }
    };
    // Joined files carry a mark in the middle, and DOS editors end a file with Ctrl-Z.
    text.trim_end_matches('\x1a')
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .chars()
        .filter_map(|c| match c {
            '\u{feff}' | '\u{200b}' => None,
            '\r' => Some('\n'),
            '\u{a0}' | '\u{202f}' => Some(' '),
            c => Some(c),
        })
        .collect()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    char::decode_utf16(units)
        .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// The lines that hold something, trimmed and without `#` or `//` comments, numbered from 1.
pub fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().zip(1..).filter_map(|(line, number)| {
        let line = line.split('#').next()?.split("//").next()?.trim();
        (!line.is_empty()).then_some((number, line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike() {
        let saved = "é h8\r\ni9\rj10\n";
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(unit).collect()
        };
        let marked = format!("\u{feff}{saved}");
        for bytes in [
            saved.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            wide(saved, u16::to_le_bytes),
            wide(saved, u16::to_be_bytes),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
            b"\xe9\xa0h8\ni9\nj10\n\x1a".to_vec(),
        ] {
            assert_eq!(decode(&bytes), "é h8\ni9\nj10\n");
        }
    }

    #[test]
    fn comments_and_blank_lines_keep_the_numbering() {
        let lines: Vec<_> = content_lines("# title\n\n  h8 // one\ni9").collect();
        assert_eq!(lines, [(3, "h8"), (4, "i9")]);
    }
}
