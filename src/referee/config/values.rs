//! The small notations of settings: clocks, sizes, command lines, lists of CPUs.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till};
use nom::character::complete::{
    alpha0, char, digit0, digit1, multispace0, multispace1, one_of, space0, usize,
};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::{many0, many1, separated_list0, separated_list1};
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{IResult, Parser};

use crate::referee::clock::TimeControl;
use crate::referee::schedule::Shard;

/// A value, or what was expected in its place.
pub(crate) type Parsed<T> = Result<T, String>;

/// Gomocup engines keep milliseconds in 32 bits.
const MAX_SECONDS: f64 = 2_000_000.0;

fn whole<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
    text: &'a str,
) -> Option<T> {
    let parsed = all_consuming(delimited(multispace0, parser, multispace0)).parse(text);
    parsed.ok().map(|(_, value)| value)
}

fn sign<'a>(sign: char) -> impl Parser<&'a str, Output = char, Error = nom::error::Error<&'a str>> {
    delimited(space0, char(sign), space0)
}

fn decimal(input: &str) -> IResult<&str, f64> {
    recognize(alt((
        (digit0, recognize((char('.'), digit1))),
        (digit1, tag("")),
    )))
    .map_res(str::parse)
    .parse(input)
}

/// Seconds, as whole milliseconds. Rounding must not turn a short limit into none.
fn duration(input: &str) -> IResult<&str, u64> {
    let in_milliseconds =
        |seconds: f64| ((seconds * 1000.0).round() as u64).max(u64::from(seconds > 0.0));
    decimal
        .map_opt(|seconds| (seconds <= MAX_SECONDS).then(|| in_milliseconds(seconds)))
        .parse(input)
}

pub(crate) fn milliseconds(text: &str) -> Parsed<u64> {
    whole(duration, text).ok_or(format!(
        "expected seconds, such as 0.5, up to {MAX_SECONDS}"
    ))
}

pub(crate) fn time_control(text: &str) -> Parsed<TimeControl> {
    let part = |before| opt(preceded(sign(before), duration)).map(Option::unwrap_or_default);
    match whole((duration, part('/'), part('+')), text) {
        Some((0, _, 1..)) => Err("an increment needs a match time".to_owned()),
        Some((match_ms, turn_ms, increment_ms)) => Ok(TimeControl {
            match_ms,
            turn_ms,
            increment_ms,
        }),
        None => Err(
            "expected seconds as match/turn+increment, such as 10/1+0.1, 60+0.5 or 0/1".to_owned(),
        ),
    }
}

/// Units are binary, as in Gomocup: 350MB is 367,001,600 bytes.
pub(crate) fn bytes(text: &str) -> Parsed<u64> {
    let scaled = |(count, unit): (f64, &str)| {
        let shift = match unit.to_ascii_lowercase().as_str() {
            "" | "b" => 0,
            "k" | "kb" | "kib" => 10,
            "m" | "mb" | "mib" => 20,
            "g" | "gb" | "gib" => 30,
            _ => return None,
        };
        Some(count * f64::from(1 << shift)).filter(|&bytes| bytes < 1e15)
    };
    match whole(separated_pair(decimal, space0, alpha0), text).and_then(scaled) {
        Some(bytes) if bytes > 0.0 && bytes < 65536.0 => {
            Err("that is a number of bytes; for megabytes write 350MB".to_owned())
        }
        Some(bytes) => Ok(bytes as u64),
        None => Err("expected bytes, or a size such as 350MB or 2GB".to_owned()),
    }
}

pub(crate) fn number<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Parsed<T> {
    let value = text
        .trim()
        .replace('_', "")
        .parse()
        .ok()
        .filter(|value| range.contains(value));
    value.ok_or_else(|| {
        format!(
            "expected a number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

/// Lower case, with `-` for `_` and spaces: how keys and choices are compared.
pub(crate) fn keyword(text: &str) -> String {
    text.trim().to_ascii_lowercase().replace(['_', ' '], "-")
}

pub(crate) fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Parsed<T> {
    let word = keyword(text).replace('-', "");
    let found = choices
        .iter()
        .find(|(name, _)| name.replace('-', "") == word);
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        format!("expected one of {}", names.join(", "))
    })
}

pub(crate) fn switch(text: &str) -> Parsed<bool> {
    match keyword(text).as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err("expected true or false".to_owned()),
    }
}

pub(crate) fn shard(text: &str) -> Parsed<Shard> {
    match whole(separated_pair(usize, sign('/'), usize), text) {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard {
            index: index as u64,
            count: count as u64,
        }),
        _ => Err("expected K/N, with K from 1 to N".to_owned()),
    }
}

/// `0-3,6`.
pub(crate) fn cpus(text: &str) -> Parsed<Vec<usize>> {
    let range =
        (usize, opt(preceded(sign('-'), usize))).map(|(low, high)| low..=high.unwrap_or(low));
    let ranges = whole(separated_list1(sign(','), range), text)
        .filter(|ranges| {
            ranges
                .iter()
                .all(|range| !range.is_empty() && *range.end() < 1024)
        })
        .ok_or("expected CPUs below 1024, such as 0-3,6")?;
    let mut cpus: Vec<_> = ranges.into_iter().flatten().collect();
    cpus.sort_unstable();
    cpus.dedup();
    Ok(cpus)
}

/// Splits a command at spaces. Quotes keep spaces, and so does a backslash before one; any other
/// backslash is itself, for Windows paths. Nothing is expanded.
pub(crate) fn words(text: &str) -> Parsed<Vec<String>> {
    let escaped = |special| alt((preceded(char('\\'), recognize(one_of(special))), tag("\\")));
    let single = delimited(char('\''), take_till(|c| c == '\''), char('\'')).map(str::to_owned);
    let double = delimited(
        char('"'),
        many0(alt((is_not("\\\""), escaped("\"")))),
        char('"'),
    );
    let bare = alt((is_not("\\\"' \t\r\n"), escaped("\"' "))).map(str::to_owned);
    let word =
        many1(alt((single, double.map(|parts| parts.concat()), bare))).map(|parts| parts.concat());
    match whole(separated_list0(multispace1, word), text) {
        Some(words) if words.is_empty() => Err("the command is empty".to_owned()),
        Some(words) => Ok(words),
        None => Err("a quote is not closed".to_owned()),
    }
}

/// The inverse of [`words`] for one word.
pub(crate) fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', "'\"'\"'"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls() {
        let read = |text| time_control(text).map(|tc| [tc.match_ms, tc.turn_ms, tc.increment_ms]);
        assert_eq!(read("10/1+0.1"), Ok([10_000, 1000, 100]));
        assert_eq!(read(" 60 + .5 "), Ok([60_000, 0, 500]));
        assert_eq!(read("0/0.0001"), Ok([0, 1, 0]));
        for bad in ["", "-1", "1/", "nan", "1e9", "0/1+1", "99999999999", "1,5"] {
            assert!(read(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_and_lists() {
        assert_eq!(bytes("350MB"), Ok(367_001_600));
        assert_eq!(bytes("1.5 gib"), Ok(3 << 29));
        assert_eq!(bytes("83886080"), Ok(80 << 20));
        assert!(bytes("350").is_err() && bytes("1XB").is_err());
        assert_eq!(cpus("6, 0-2,1"), Ok(vec![0, 1, 2, 6]));
        assert!(cpus("3-1").is_err() && cpus("0-99999999999").is_err());
        assert!(shard("0/2").is_err() && shard("3/2").is_err());
    }

    #[test]
    fn commands_are_split_and_never_expanded() {
        let split = words(r#" "my dir/a" b\ c 'd "e' C:\x\y.exe $HOME;* "" "#).unwrap();
        assert_eq!(
            split,
            ["my dir/a", "b c", "d \"e", r"C:\x\y.exe", "$HOME;*", ""]
        );
        for word in split.iter().map(String::as_str).chain(["it's"]) {
            assert_eq!(words(&quote(word)).unwrap(), [word]);
        }
        assert!(words("a 'b").is_err() && words(" ").is_err());
    }
}
