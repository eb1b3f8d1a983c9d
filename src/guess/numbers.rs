//! The range of a numeric item, and the earlier numbers that bound it.

use std::collections::BTreeSet;

use super::knob;
use super::record::Record;
use super::shape::Slot;

/// How many of the latest numbers are tried as bounds.
const MOST_BOUNDS: usize = 8;

/// An earlier integer that a bound may name.
#[derive(Clone)]
pub struct Known {
    pub slot: Slot,
    pub name: String,
    pub range: (i64, i64),
    pub is_count: bool,
}

/// Where an integer stands in the format.
pub struct Place<'a> {
    pub slot: Slot,
    pub is_count: bool,
    pub is_array: bool,
    pub known: &'a [Known],
}

pub struct Integers {
    pub text: String,
    pub range: (i64, i64),
    /// Whether it is at least the number just before it, as the end of an interval is.
    pub follows: bool,
}

/// The least power of ten that is no less, unless `value` looks like a statement's own limit.
pub fn ceiling(value: i64) -> i64 {
    let mut powers = (1..=18).map(|power| 10_i64.pow(power));
    let Some(power) = powers.find(|&power| power >= value) else { return value };
    if value > 100 && value % (power / 10) == 0 { value } else { power }
}

/// As a statement writes it: `2e5`.
pub fn short(value: i64) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    let zeros = text.len() - digits.len();
    if zeros >= 4 && digits.len() <= 2 { format!("{digits}e{zeros}") } else { text }
}

pub fn plus(name: &str, offset: i128) -> String {
    if offset == 0 { name.to_owned() } else { format!("{name}{offset:+}") }
}

pub fn integers(record: &Record, place: &Place, values: &[i64]) -> Integers {
    let (mut low, mut high) = range(place, values);
    if let Some(text) = choices(place, values) {
        return Integers { text, range: (low, high), follows: false };
    }
    let known = &place.known[place.known.len().saturating_sub(MOST_BOUNDS)..];
    let (mut above, mut below) = (Vec::<(&Known, i128)>::new(), Vec::<(&Known, i128)>::new());
    for other in known.iter().filter(|other| other.range.0 < other.range.1) {
        let Some((least, most)) = record.excess(place.slot, other.slot, |token| token.number)
        else {
            continue;
        };
        let peer = !place.is_array && record.matches(other.slot).len() == values.len();
        let neighbour = peer && other.slot + 1 == place.slot;
        let n = values.len() as i64;
        if most <= 0
            && n >= if peer {
                knob("UPPEER", 1)
            } else if other.is_count {
                knob("UPCOUNT", 1)
            } else {
                knob("UPOTHER", 1)
            }
            && (most > -knob("NEAR", 1000000000) as i128)
        {
            let strict =
                most < 0 && (low == 0 && other.is_count || n >= knob("STRICT", 6) && most == -1);
            above.push((other, -i128::from(strict)));
        }
        if least >= 0
            && peer
            && n >= if neighbour { knob("LOWNEXT", 1) } else { knob("LOWPEER", 1) }
            && (!other.is_count || knob("LOWCOUNT", 1) == 1)
        {
            below.push((other, i128::from(least > 0 && n >= knob("STRICT", 6))));
        }
    }
    // A bound that another one implies says nothing.
    let at_most = |a: &Known, b: &Known| {
        let excess = |a: &Known, b: &Known| record.excess(a.slot, b.slot, |token| token.number);
        if a.slot > b.slot {
            excess(a, b).is_some_and(|(_, most)| most <= 0)
        } else {
            excess(b, a).is_some_and(|(least, most)| least >= 0 && most > 0)
        }
    };
    let tightest = |bounds: &[(&Known, i128)], implies: &dyn Fn(&Known, &Known) -> bool| {
        let needed = |a: &Known| !bounds.iter().any(|(b, _)| a.slot != b.slot && implies(b, a));
        let kept = bounds.iter().filter(|(a, _)| needed(a));
        kept.map(|&(known, offset)| (known.clone(), offset)).take(2).collect::<Vec<_>>()
    };
    let (above, below) = (tightest(&above, &at_most), tightest(&below, &|a, b| at_most(b, a)));
    let names = |bounds: &[(Known, i128)]| -> Vec<String> {
        bounds.iter().map(|(known, offset)| plus(&known.name, *offset)).collect()
    };
    let (mut lows, mut highs) = (names(&below), names(&above));
    if below.iter().all(|(known, offset)| i128::from(known.range.0) + offset < low.into()) {
        lows.push(short(low));
    }
    low = below.iter().map(|(known, _)| known.range.0).fold(low, i64::max);
    high = below.iter().map(|(known, _)| known.range.1).fold(high, i64::max);
    match above.iter().map(|(known, _)| known.range.1).min() {
        Some(bound) if bound / 10 <= high || !place.is_count && high > 2 => high = bound,
        _ => highs.push(short(high)),
    }
    let join = |function: &str, bounds: Vec<String>| {
        bounds.into_iter().reduce(|a, b| format!("{function}({a},{b})")).unwrap_or_default()
    };
    let follows = below.iter().any(|(known, _)| known.slot + 1 == place.slot);
    let text = format!("{}..{}", join("max", lows), join("min", highs));
    Integers { text, range: (low, high), follows }
}

/// The values seen, widened to the round numbers that statements use.
fn range(place: &Place, values: &[i64]) -> (i64, i64) {
    let least = values.iter().copied().min().unwrap_or(1);
    let most = values.iter().copied().max().unwrap_or(1);
    let seen = values.len() as i64;
    let times = |value| values.iter().filter(|&&other| other == value).count() as i64;
    if least < 0 {
        let reach = ceiling(least.saturating_neg().max(most));
        return if least == -1 && times(-1) > 2 && most > 3 {
            (-1, reach)
        } else {
            (least.min(-reach), reach)
        };
    }
    let low =
        if least <= 1 {
            least
        } else if place.is_count {
            least
                .min(knob("COUNTLOW", 1))
                .max(if times(least) >= knob("COUNTTIMES", 9) && least <= 4 { least } else { 1 })
        } else if place.is_array {
            least.min(knob("ARRAYLOW", 1))
        } else {
            least.min(knob("LOW", 1))
        };
    // Many values that stay small show a small limit.
    let small = !place.is_count
        && most <= 9
        && seen >= knob("SMALL", 3) * (most - least + 1)
        && times(most) >= 2;
    let high = if small {
        most
    } else if place.is_count {
        ceiling(most).max(knob("COUNTHIGH", 10))
    } else {
        ceiling(most).max(knob("HIGH", 10))
    };
    (low, high)
}

/// A few values that come again and again, with gaps between them.
fn choices(place: &Place, values: &[i64]) -> Option<String> {
    let mut distinct = BTreeSet::new();
    for &value in values {
        if distinct.insert(value) && distinct.len() > 4 {
            return None;
        }
    }
    let gaps = distinct.last()?.abs_diff(*distinct.first()?) >= distinct.len() as u64;
    (gaps && !place.is_count && values.len() as i64 >= knob("CHOICE", 4) * distinct.len() as i64)
        .then(|| distinct.iter().map(i64::to_string).collect::<Vec<_>>().join("|"))
}

/// The range of decimals that all have the same number of places.
pub fn decimals<'a>(texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let (mut places, mut negative, mut reach) = (0, false, 0);
    for text in texts {
        let size = text.strip_prefix('-').unwrap_or(text);
        let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
        let is_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        if !is_digits || whole.len() > 1 && whole.starts_with('0') {
            return None;
        }
        let above = i64::from(fraction.bytes().any(|digit| digit != b'0'));
        reach = reach.max(whole.parse::<i64>().ok()?.checked_add(above)?);
        negative |= size.len() < text.len();
        places = places.max(fraction.len());
    }
    let zeros = "0".repeat(places);
    let reach = if reach <= 1 { 1 } else { ceiling(reach) };
    let low = if negative { -reach } else { 0 };
    let fits = places > 0 && reach.to_string().len() + places <= 18;
    fits.then(|| format!("{low}.{zeros}..{reach}.{zeros}"))
}
