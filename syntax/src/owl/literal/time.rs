//! Dates with times. In OWL 2, one instant in two time zones is two values.

/// The canonical form of an `xsd:dateTime`, which has a time zone if it must be `zoned`.
pub fn canonical(text: &str, zoned: bool) -> Option<String> {
    let (date, time) = text.split_once('T')?;
    let (time, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let (time, fraction) = time.split_once('.').unwrap_or((time, "0"));
    let [mut hour, minute, second] = pairs(time, ':')?;
    if !is_digits(fraction) {
        return None;
    }
    let fraction = format!(".{fraction}");
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');

    let (mut year, mut month, mut day) = parse_date(date)?;
    if (hour, minute, second, fraction) == (24, 0, 0, "") {
        hour = 0;
        (year, month, day) = match month {
            _ if day < days_in(year, month) => (year, month, day + 1),
            12 => (year.checked_add(1)?, 1, 1),
            _ => (year, month + 1, 1),
        };
    }
    let zone = match zone {
        "" if !zoned => "",
        "Z" | "+00:00" | "-00:00" => "Z",
        _ => match pairs(zone.strip_prefix(['+', '-'])?, ':')? {
            [..14, ..60] | [14, 0] => zone,
            _ => return None,
        },
    };
    let (sign, year) = (if year < 0 { "-" } else { "" }, year.unsigned_abs());
    let date = format!("{sign}{year:04}-{month:02}-{day:02}");
    (hour < 24 && minute < 60 && second < 60)
        .then(|| format!("{date}T{hour:02}:{minute:02}:{second:02}{fraction}{zone}"))
}

/// The text before its time zone, and the zone, which may be empty.
pub fn split_zone(text: &str) -> (&str, &str) {
    let length = match text.as_bytes() {
        [.., b'Z'] => 1,
        [.., b'+' | b'-', _, _, b':', _, _] => 6,
        _ => 0,
    };
    text.split_at(text.len() - length)
}

/// The whole seconds from the start of year 0 to a canonical `xsd:dateTime`, and the digits of the
/// rest. One with no time zone is taken as in UTC.
pub fn seconds(text: &str) -> Option<(i128, &str)> {
    let (text, zone) = split_zone(text);
    let (date, time) = text.split_once('T')?;
    let (time, fraction) = time.split_once('.').unwrap_or((time, ""));
    let (year, month, day) = parse_date(date)?;
    let in_year: i128 = (1..month).map(|it| i128::from(days_in(year, it))).sum();
    let multiples = |period: i128| (i128::from(year) + period - 1).div_euclid(period);
    let leap_days = multiples(4) - multiples(100) + multiples(400);
    let days = 365 * i128::from(year) + leap_days + in_year + i128::from(day) - 1;
    let [hour, minute, second] = pairs(time, ':')?.map(i128::from);
    let [hours, minutes] =
        zone.get(1..).and_then(|it| pairs(it, ':')).unwrap_or([0, 0]).map(i128::from);
    let offset = (60 * hours + minutes) * if zone.starts_with('-') { -1 } else { 1 };
    Some((((24 * days + hour) * 60 + minute - offset) * 60 + second, fraction))
}

fn parse_date(text: &str) -> Option<(i64, u8, u8)> {
    let (year, rest) = text.split_at_checked(text.len().checked_sub("-01-01".len())?)?;
    let [month, day] = pairs(rest.strip_prefix('-')?, '-')?;
    let digits = year.strip_prefix('-').unwrap_or(year);
    let padded = digits.len() == 4 || digits.len() > 4 && !digits.starts_with('0');
    let year = year.parse().ok().filter(|_| padded && is_digits(digits))?;
    ((1..=12).contains(&month) && (1..=days_in(year, month)).contains(&day))
        .then_some((year, month, day))
}

fn days_in(year: i64, month: u8) -> u8 {
    match month {
        2 => 28 + u8::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// Numbers of two digits each.
fn pairs<const N: usize>(text: &str, separator: char) -> Option<[u8; N]> {
    let pair = |it: &str| it.parse().ok().filter(|_| it.len() == 2 && is_digits(it));
    text.split(separator).map(pair).collect::<Option<Vec<u8>>>()?.try_into().ok()
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}
