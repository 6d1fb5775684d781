//! XML Schema's dates, times and durations, which OWL 2 leaves out of its datatypes.

use super::{Value, time};

/// Each datatype, the dashes that it starts with, and what goes before and after the rest to make an
/// `xsd:dateTime`.
const FRAGMENTS: [(&str, &str, &str, &str); 7] = [
    ("date", "", "", "T00:00:00"),
    ("time", "", "2000-01-01T", ""),
    ("gYearMonth", "", "", "-01T00:00:00"),
    ("gYear", "", "", "-01-01T00:00:00"),
    ("gMonthDay", "--", "2000-", "T00:00:00"),
    ("gDay", "---", "2000-01-", "T00:00:00"),
    ("gMonth", "--", "2000-", "-01T00:00:00"),
];

/// The value of a lexical form in the datatype with this local name.
pub fn parse(text: &str, datatype: &str) -> Option<Value> {
    let Some(&(name, dashes, before, after)) = FRAGMENTS.iter().find(|it| it.0 == datatype) else {
        return duration(text, datatype);
    };
    let (own, zone) = time::split_zone(text.strip_prefix(dashes)?);
    let whole = time::canonical(&[before, own, after, zone].concat(), false)?;
    // A time of 24:00:00 moves the date on, so that is cut off by its length.
    let (whole, zone) = time::split_zone(&whole);
    let own = whole.get(before.len()..)?.strip_suffix(after)?;
    Some(Value::Typed([dashes, own, zone].concat(), name))
}

/// A duration is some months and some seconds. Its canonical form has just those.
fn duration(text: &str, datatype: &str) -> Option<Value> {
    let (sign, text) = text.strip_prefix('-').map_or(("", text), |it| ("-", it));
    let text = text.strip_prefix('P').filter(|it| !it.is_empty() && !it.ends_with('T'))?;
    let (mut date, clock) = text.split_once('T').unwrap_or((text, ""));
    let (clock, fraction) = match clock.split_once('.') {
        Some((whole, rest)) => (format!("{whole}S"), rest.strip_suffix('S')?),
        None => (clock.to_owned(), "0"),
    };
    let mut clock = &clock[..];
    let months = take(&mut date, &[('Y', 12), ('M', 1)])?;
    let seconds =
        take(&mut date, &[('D', 86_400)])? + take(&mut clock, &[('H', 3600), ('M', 60), ('S', 1)])?;
    let fits = time::is_digits(fraction) && date.is_empty() && clock.is_empty();
    let fraction = fraction.trim_end_matches('0');
    let has_seconds = seconds > 0 || !fraction.is_empty();
    let fits = match datatype {
        "duration" => fits,
        "yearMonthDuration" => fits && !has_seconds,
        "dayTimeDuration" => fits && months == 0,
        _ => false,
    };
    let sign = if months > 0 || has_seconds { sign } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    let text = format!("{sign}P{months}MT{seconds}{point}{fraction}S");
    (fits && u64::try_from(months.max(seconds)).is_ok()).then_some(Value::Typed(text, "duration"))
}

/// Takes from the start of the text a number for each of the units that it has, and adds them up.
fn take(text: &mut &str, units: &[(char, u128)]) -> Option<u128> {
    let mut sum = 0;
    for &(unit, worth) in units {
        if let Some((number, rest)) = text.split_once(unit).filter(|it| time::is_digits(it.0)) {
            sum += u128::from(number.parse::<u64>().ok()?) * worth;
            *text = rest;
        }
    }
    Some(sum)
}
