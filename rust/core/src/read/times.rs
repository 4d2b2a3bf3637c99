//! Times as logs write them, to microseconds since 1970. A time without a zone is in UTC.

use std::borrow::Cow;

use jiff::civil::{self, DateTime};
use jiff::fmt::{strtime, temporal};
use jiff::tz::Offset;

use super::rows::shown;
use crate::{Error, Result};

const SECOND: i128 = 1_000_000_000;
/// The ways to count time: a name, the unit in nanoseconds, and the origin in seconds since 1970.
const COUNTS: [(&str, i128, i64); 9] = [
    ("s", SECOND, 0),
    ("ms", 1_000_000, 0),
    ("us", 1_000, 0),
    ("ns", 1, 0),
    ("min", 60 * SECOND, 0),
    ("h", 3600 * SECOND, 0),
    ("d", 86_400 * SECOND, 0),
    ("filetime", 100, -11_644_473_600),
    ("ticks", 100, -62_135_596_800),
];
/// From the year 1 to the year 9999.
const RANGE: std::ops::Range<i64> = -62_135_596_800_000_000..253_402_300_800_000_000;
/// From 1995 to 2050.
const THIS_ERA: std::ops::Range<i64> = 788_918_400_000_000..2_524_608_000_000_000;

const DATES: [&str; 10] = [
    "%Y/%m/%d",
    "%Y-%m-%d",
    "%Y.%m.%d",
    "%d/%b/%Y",
    "%d-%b-%Y",
    "%d %b %Y",
    "%b %d, %Y",
    "%a, %d %b %Y",
    "%b %d %Y",
    "%B %d, %Y",
];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y"];
const CLOCKS: [&str; 13] = [
    " %H:%M:%S%.f",
    " %H:%M",
    "",
    " %I:%M:%S%.f %p",
    " %I:%M %p",
    "T%H:%M:%S%.f",
    ":%H:%M:%S",
    ", %H:%M:%S%.f",
    ", %I:%M:%S%.f %p",
    " @ %H:%M:%S%.f",
    "-%H:%M:%S%.f",
    "-%H:%M",
    " %H",
];
const OFFSETS: [&str; 3] = ["", " %z", " %:z"];
/// The zones of RFC 2822 and of Europe, with their hours ahead of UTC.
const ZONES: [(&str, i64); 9] = [
    ("PST", -8),
    ("PDT MST", -7),
    ("MDT CST", -6),
    ("CDT EST", -5),
    ("EDT", -4),
    ("Z UT UTC GMT WET", 0),
    ("BST CET WEST", 1),
    ("CEST EET", 2),
    ("EEST MSK", 3),
];
/// Dates that would pass for numbers, by their length.
const COMPACT: [(usize, &str); 3] = [(8, "%Y%m%d"), (12, "%Y%m%d%H%M"), (14, "%Y%m%d%H%M%S")];

/// Reads the times of one log.
#[derive(Debug, Clone)]
pub enum Clock {
    /// Numbers of this many nanoseconds each, from an origin in seconds since 1970.
    Count(i128, i64),
    /// Days since 30 December 1899, as spreadsheets count.
    Serial,
    /// In the notation of `strptime`.
    Format(String),
    /// The same, for a time without the word that names its zone.
    Zoned(String),
    /// Numbers in the unit that their size suggests, ISO 8601, or any of these formats.
    Usual(Vec<String>),
}

impl Clock {
    /// Takes the `format` if one is given, and otherwise what a `sample` of the times settles.
    pub fn new(format: Option<&str>, sample: &[String]) -> Result<Self> {
        if let Some(format) = format {
            return Self::named(format);
        }
        let is_compact = |&(length, format): &(usize, &str)| {
            most(sample, |text| {
                text.len() == length
                    && matches!(text, [b'1', b'9', ..] | [b'2', b'0', ..])
                    && formatted(format, text).is_some()
            })
        };
        if let Some((_, format)) = COMPACT.into_iter().find(is_compact) {
            return Self::named(format);
        }
        for format in ["filetime", "ticks"] {
            if Self::named(format)?.is_of_this_era(sample) {
                return Self::named(format);
            }
        }
        Ok(match Self::by_day_and_month(sample) {
            [(_, days), (_, months)] if days.len() == months.len() => Self::Usual(usual_patterns()),
            [(by_day, days), (_, months)] if days.len() > months.len() => by_day,
            [_, (by_month, _)] => by_month,
        })
    }

    fn named(format: &str) -> Result<Self> {
        // Python's %f follows a point that is written out.
        let pattern = format.replace(".%f", "%.f");
        match COUNTS.iter().find(|count| count.0 == format) {
            Some(&(_, unit, origin)) => Ok(Self::Count(unit, origin)),
            None if format == "excel" => Ok(Self::Serial),
            None if format.contains("%Z") => {
                Ok(Self::Zoned(pattern.replace(" %Z", "").replace("%Z", "")))
            }
            None if format.contains('%') => Ok(Self::Format(pattern)),
            None => Err(Error::Parameter(format!(
                "`time_format` must be a pattern such as '%d/%m/%Y %H:%M:%S', or one of {}, excel, not {format:?}",
                COUNTS.map(|count| count.0).join(", ")
            ))),
        }
    }

    fn is_of_this_era(&mut self, sample: &[String]) -> bool {
        most(sample, |text| {
            self.read(text).is_ok_and(|time| THIS_ERA.contains(&time))
        })
    }

    /// A clock for each order of day and month, with the times that need such a clock and fit it.
    fn by_day_and_month(sample: &[String]) -> [(Self, Vec<&String>); 2] {
        [DAY_FIRST, MONTH_FIRST].map(|dates| {
            let mut formats = patterns(&dates);
            let fits = |text: &&String| {
                let may_fit = text.bytes().take(3).any(|byte| b"/.-".contains(&byte));
                may_fit && first_fit(&mut formats, &without_zone(text.as_bytes()).0).is_some()
            };
            let fitting = sample.iter().filter(fits).collect();
            formats.extend(usual_patterns());
            (Self::Usual(formats), fitting)
        })
    }

    #[inline]
    pub fn read(&mut self, text: &[u8]) -> std::result::Result<i64, String> {
        let time = match self {
            Self::Count(unit, origin) => {
                number(text, Some(*unit)).and_then(|time| time.checked_add(*origin * 1_000_000))
            }
            Self::Serial => serial(text),
            Self::Format(format) => formatted(format, text),
            Self::Zoned(format) => {
                let (local, ahead) = without_zone(text);
                formatted(format, &local).map(|time| time - ahead)
            }
            Self::Usual(formats) => number(text, None).or_else(|| iso(text)).or_else(|| {
                let (local, ahead) = without_zone(text);
                first_fit(formats, &local).map(|time| time - ahead)
            }),
        };
        time.filter(|time| RANGE.contains(time))
            .ok_or_else(|| self.complaint(text))
    }

    #[cold]
    pub fn complaint(&self, text: &[u8]) -> String {
        let text = shown(text);
        match self {
            Self::Usual(_) => format!(
                "{text} is no time in a known form: check `time`, or pass its `time_format`, such as '%d/%m/%y %H:%M:%S'"
            ),
            _ => format!("the time {text} does not fit `time_format`, or lacks a year"),
        }
    }
}

/// Two formats that fit a `sample` of times equally well, and read it differently.
pub fn rival_formats(sample: &[String]) -> Option<[String; 2]> {
    if Clock::Serial.is_of_this_era(sample) {
        return Some(["excel".into(), "s".into()]);
    }
    match Clock::by_day_and_month(sample) {
        [
            (Clock::Usual(mut by_day), days),
            (Clock::Usual(mut by_month), months),
        ] if days.len() == months.len() && !days.is_empty() => {
            Some([by_day.swap_remove(0), by_month.swap_remove(0)])
        }
        _ => None,
    }
}

/// A few bad rows do not change what a sample is.
fn most(sample: &[String], mut fits: impl FnMut(&[u8]) -> bool) -> bool {
    4 * sample.iter().filter(|text| fits(text.as_bytes())).count() > 3 * sample.len()
}

fn usual_patterns() -> Vec<String> {
    [patterns(&DATES), vec!["%a %b %d %H:%M:%S %Y".into()]].concat()
}

/// Each of `dates` with each way to write the time of day.
fn patterns(dates: &[&str]) -> Vec<String> {
    let local = (dates.iter()).flat_map(|date| CLOCKS.map(|clock| format!("{date}{clock}")));
    let zoned = local.flat_map(|local| OFFSETS.map(|offset| format!("{local}{offset}")));
    zoned.collect()
}

/// The time without the word that names its zone, and how far that zone is ahead of UTC.
fn without_zone(text: &[u8]) -> (Cow<'_, [u8]>, i64) {
    let words = || text.split(|&byte| byte == b' ');
    let mut capitals = words().filter(|word| word.iter().all(u8::is_ascii_uppercase));
    let zone = capitals.find_map(|word| {
        let names = |zone: &&(&str, i64)| zone.0.split(' ').any(|name| name.as_bytes() == word);
        Some((word, ZONES.iter().find(names)?.1))
    });
    zone.map_or((Cow::Borrowed(text), 0), |(zone, hours)| {
        let others: Vec<&[u8]> = words().filter(|&word| word != zone).collect();
        (Cow::Owned(others.join(&b' ')), hours * 3_600_000_000)
    })
}

/// The format that fits moves to the front, since the next row is likely to have it too.
fn first_fit(formats: &mut [String], text: &[u8]) -> Option<i64> {
    /// 1 January 1000. `%Y` also takes two digits, which could be a day.
    const EARLIEST: i64 = -30_610_224_000_000_000;
    let fit = |(at, format): (usize, &String)| {
        Some((
            at,
            formatted(format, text).filter(|&time| time >= EARLIEST)?,
        ))
    };
    let (at, time) = formats.iter().enumerate().find_map(fit)?;
    formats.swap(0, at);
    Some(time)
}

/// Without a `unit`, a number is in the largest one that keeps it before the year 5138.
fn number(text: &[u8], unit: Option<i128>) -> Option<i64> {
    let digits = |text: &[u8]| {
        let next = |value: u64, byte: &u8| {
            byte.is_ascii_digit()
                .then(|| value * 10 + u64::from(byte - b'0'))
        };
        (1..=19)
            .contains(&text.len())
            .then(|| text.iter().try_fold(0, next))?
    };
    let point = text
        .iter()
        .position(|byte| !byte.is_ascii_digit())
        .unwrap_or(text.len());
    let exact = || match text.split_at(point) {
        (whole, []) => Some((digits(whole)?.into(), 0)),
        (whole, [b'.' | b',', fraction @ ..]) if fraction.len() <= 9 => Some((
            digits(whole)?.into(),
            digits(fraction)? * 10u64.pow(9 - fraction.len() as u32),
        )),
        _ => None,
    };
    let rounded = || {
        let may_go_on = |byte: &u8| point == 0 || matches!(byte, b'.' | b'e' | b'E');
        text.get(point).is_none_or(may_go_on).then_some(())?;
        let value: f64 = str::from_utf8(text).ok()?.parse().ok()?;
        (value.abs() < 1e20).then(|| {
            (
                value.floor() as i128,
                ((value - value.floor()) * 1e9) as u64,
            )
        })
    };
    let (whole, billionths): (i128, u64) = exact().or_else(rounded)?;
    let mut units = COUNTS[..4].iter().map(|count| count.1);
    let unit = unit.or_else(|| units.find(|unit| whole.abs() * unit < 100 * SECOND * SECOND))?;
    // Whole microseconds need no division, which is slow at this width.
    let micros = match unit {
        ..1000 => whole * unit / 1000,
        _ => whole * i128::from(unit as u64 / 1000),
    };
    let fraction = billionths / 1000 * (unit as u64 / 1000) / 1_000_000;
    i64::try_from(micros + i128::from(fraction)).ok()
}

fn serial(text: &[u8]) -> Option<i64> {
    let days: f64 = str::from_utf8(text).ok()?.replace(',', ".").parse().ok()?;
    let milliseconds = ((days - 25_569.0) * 86_400_000.0).round();
    (milliseconds.abs() < 1e15).then(|| milliseconds as i64 * 1000)
}

fn iso(text: &[u8]) -> Option<i64> {
    if text
        .get(4)
        .is_none_or(|&mark| mark != b'-' && !mark.is_ascii_digit())
    {
        return None;
    }
    let pieces = temporal::Pieces::parse(text).ok()?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    Some(since_1970(local, pieces.to_numeric_offset()))
}

fn formatted(format: &str, text: &[u8]) -> Option<i64> {
    let mut parsed = strtime::parse(format, text).ok()?;
    // A year or a month stands for its first day.
    if parsed.day().is_none() && parsed.to_date().is_err() {
        parsed.set_month(parsed.month().or(Some(1))).ok()?;
        parsed.set_day(Some(1)).ok()?;
    }
    match parsed.timestamp() {
        Some(timestamp) => Some(timestamp.as_microsecond()),
        None => Some(since_1970(parsed.to_datetime().ok()?, parsed.offset())),
    }
}

fn since_1970(local: DateTime, offset: Option<Offset>) -> i64 {
    let elapsed = local.duration_since(civil::datetime(1970, 1, 1, 0, 0, 0, 0));
    elapsed.as_micros() as i64 - 1_000_000 * i64::from(offset.map_or(0, Offset::seconds))
}
