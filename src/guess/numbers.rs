//! The range of a numeric item, and the earlier numbers that bound it.

use std::collections::BTreeSet;

use super::record::{Measure, Record};
use super::shape::Slot;

/// So many values must show that a number is fixed, or equal to another.
const EVIDENCE: usize = 3;
/// So many must show that a bound is strict, or that some value is never met.
const STRONG_EVIDENCE: usize = 6;
/// No range is widened past the commonest limit of statements.
const WIDEST: i64 = 1_000_000_000;

/// What the guess is for, which decides how far its ranges reach past the examples.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Generating,
    /// Generating, where that alone gives very few inputs.
    Widening,
    Shrinking,
}

/// An earlier integer, or the length of an earlier word, that a bound may name.
#[derive(Clone)]
pub struct Known {
    pub measure: Measure,
    pub name: String,
    /// As the format allows it.
    pub range: (i64, i64),
    /// The greatest in the examples.
    pub most_seen: i64,
    pub is_count: bool,
    pub counts_tests: bool,
}

/// An item whose tokens are all integers.
pub struct Integers<'a> {
    pub record: &'a Record<'a>,
    pub purpose: Purpose,
    pub slot: Slot,
    pub values: &'a [i64],
    pub is_count: bool,
    pub is_array: bool,
    /// The number that says how many of the values there are.
    pub own_count: Option<Slot>,
    pub known: &'a [Known],
}

/// An earlier number plus an offset.
type Bound<'a> = (&'a Known, i64);

impl<'a> Integers<'a> {
    /// The values allowed, as text and as the widest range that they can have.
    pub fn describe(&self) -> (String, (i64, i64)) {
        let (mut low, mut high) = self.range();
        if let Some(text) = self.choices() {
            return (text, (low, high));
        }
        let (below, above) = self.bounds();
        let name = |(known, offset): Bound| plus(&known.name, offset);
        let reach = |(known, offset): Bound| {
            (known.range.0.saturating_add(offset), known.range.1.saturating_add(offset))
        };
        let from = match below {
            Some(bound) if reach(bound).0 >= low => name(bound),
            Some(bound) => format!("max({},{})", name(bound), short(low)),
            None => short(low),
        };
        if let Some((least, most)) = below.map(reach) {
            (low, high) = (low.max(least), high.max(most));
        }
        let to = match above {
            Some(bound) if reach(bound).1 <= high || self.is_index(bound) => {
                high = reach(bound).1;
                name(bound)
            }
            Some(bound) => format!("min({},{})", name(bound), short(high)),
            None => short(high),
        };
        (format!("{from}..{to}"), (low, high))
    }

    /// What held in every example, and that the range does not say.
    pub fn conditions(&self, name: &str) -> Vec<String> {
        let (least, most) = self.seen();
        let is_proven = self.values.len() >= STRONG_EVIDENCE;
        let mut conditions = vec![];
        if self.choices().is_some() {
            return conditions;
        }
        // In a wide range, zero is missing by chance.
        let is_narrow = least.abs_diff(most) <= self.values.len() as u64;
        if least < 0 && most > 0 && is_proven && is_narrow && !self.values.contains(&0) {
            conditions.push(format!("{name}!=0"));
        }
        // People like round numbers in samples, so those show nothing.
        let parity = least % 2;
        if least >= 0
            && self.values.iter().any(|value| value % 10 != 0)
            && self.values.iter().all(|value| value % 2 == parity)
            && BTreeSet::from_iter(self.values.iter().take(1000)).len() >= STRONG_EVIDENCE
        {
            conditions.push(format!("{name}%2=={parity}"));
        }
        if let Some(other) = self.known.last().filter(|other| self.is_peer(other))
            && other.measure == Measure::Number(self.slot.wrapping_sub(1))
            && is_proven
            && let Some((..0, 1..)) = self.excess(other)
            && self.record.pairs(other.measure, Measure::Number(self.slot)).all(|(a, b)| a != b)
        {
            conditions.push(format!("{name}!={}", other.name));
        }
        conditions
    }

    pub fn seen(&self) -> (i64, i64) {
        let range = |(least, most): (i64, i64), &value: &i64| (least.min(value), most.max(value));
        let first = self.values.first().copied().unwrap_or(1);
        self.values.iter().fold((first, first), range)
    }

    fn range(&self) -> (i64, i64) {
        let (low, high) = self.near_range();
        let is_flag = (low, high) == (0, 1) && self.values.len() >= STRONG_EVIDENCE;
        if self.purpose != Purpose::Widening || self.is_count || is_flag {
            return (low, high);
        }
        (low.min(1), ceiling(high).saturating_mul(10).min(WIDEST).max(high))
    }

    /// Values stay near what was seen: on real problems, wider ranges raise about as many false
    /// alarms as they find bugs. Counts reach from 1 to a round number.
    fn near_range(&self) -> (i64, i64) {
        let (least, most) = self.seen();
        if least == most && self.values.len() < EVIDENCE {
            let low = if least < 0 { -ceiling(least.saturating_neg()) } else { least.min(1) };
            return (low.min(least), ceiling(most));
        }
        if least == most && !self.is_count {
            return (least, most);
        }
        // A least value that came again may be the statement's limit. A generator's own limits
        // need not be, unless they are small.
        let is_repeated = self.values.iter().filter(|&&value| value == least).count() > 1;
        let is_limit = match self.purpose {
            Purpose::Generating | Purpose::Widening if least > 100 && least < most / 1000 => false,
            Purpose::Generating | Purpose::Widening => !self.is_count || is_repeated,
            Purpose::Shrinking => is_repeated && least <= 3,
        };
        let low = rounded_down(if is_limit { least } else { least.min(1) });
        let high = rounded_down(most.saturating_neg()).saturating_neg().max(most);
        (low, if self.is_count { ceiling(most) } else { high })
    }

    /// A few values that come again and again, with gaps between them.
    fn choices(&self) -> Option<String> {
        let mut distinct = BTreeSet::new();
        for &value in self.values {
            if distinct.insert(value) && distinct.len() > 4 {
                return None;
            }
        }
        let has_gaps = distinct.last()?.abs_diff(*distinct.first()?) >= distinct.len() as u64;
        (has_gaps && !self.is_count && self.values.len() >= 4 * distinct.len())
            .then(|| distinct.iter().map(i64::to_string).collect::<Vec<_>>().join("|"))
    }

    fn excess(&self, other: &Known) -> Option<(i128, i128)> {
        self.record.excess(Measure::Number(self.slot), other.measure)
    }

    /// Whether the two come once each, as the ends of an interval do.
    fn is_peer(&self, other: &Known) -> bool {
        !self.is_array && self.record.matches(other.measure.slot()).len() == self.values.len()
    }

    /// Whether it reaches a count that bounds it, and so grows with that count.
    fn is_index(&self, (known, offset): Bound) -> bool {
        known.is_count
            && self.excess(known).is_some_and(|(_, most)| most == offset.into())
            && self.seen().1 >= known.most_seen.saturating_add(offset) / 2
    }

    /// The tightest earlier number that no value was below, and the tightest that none was above.
    fn bounds(&self) -> (Option<Bound<'a>>, Option<Bound<'a>>) {
        let (mut below, mut above) = (None::<Bound>, None::<Bound>);
        let (least_seen, most_seen) = self.seen();
        let is_proven = self.values.len() >= STRONG_EVIDENCE;
        for other in recent(self.known) {
            let Some((least, most)) = self.excess(other) else { continue };
            let is_chance = least == 0 && most == 0 && self.values.len() < EVIDENCE;
            if other.range.0 == other.range.1 || is_chance {
                continue;
            }
            let is_peer = self.is_peer(other);
            // A bound that the two ranges imply is left out, but a count may yet go down.
            let can_bind = most_seen > other.range.0 || self.is_count;
            // A generator's many values come near a bound that is real.
            let is_near = most >= -1
                || most_seen >= other.most_seen / 2
                || self.purpose != Purpose::Shrinking;
            if most <= 0 && can_bind && is_near && (least_seen >= 0 || is_peer) {
                let is_strict = least_seen == 0 && other.is_count || is_proven && most == -1;
                let was_under =
                    |(known, _): Bound| self.record.excess(other.measure, known.measure);
                let is_tighter = above.is_none_or(|bound| match was_under(bound) {
                    // In `n m` and m queries, an index is within n, though m is less.
                    _ if bound.0.is_count && self.own_count == Some(other.measure.slot()) => false,
                    Some((_, ..=0)) => true,
                    Some((0.., _)) => false,
                    _ => self.excess(bound.0).is_some_and(|(_, reach)| reach <= most),
                });
                if is_tighter {
                    above = Some((other, -i64::from(most < 0 && is_strict)));
                }
            }
            if least >= 0 && is_peer && least_seen < other.most_seen {
                below = Some((other, i64::from(least > 0 && is_proven)));
            }
        }
        (below, above)
    }
}

/// The latest numbers, which are the only ones tried as bounds, lengths and sizes of graphs.
/// Tests do not depend on how many there are.
pub fn recent(known: &[Known]) -> impl Iterator<Item = &Known> {
    known[known.len().saturating_sub(8)..].iter().filter(|known| !known.counts_tests)
}

/// The next power of ten, unless `value` looks like a statement's own limit, as 200,000 does.
pub fn ceiling(value: i64) -> i64 {
    let mut powers = (1..=18).map(|power| 10_i64.pow(power));
    let Some(power) = powers.find(|&power| power >= value) else { return value };
    if value > 100 && value % (power / 10) == 0 { value } else { power }
}

/// To its first digit, if it has more than three.
fn rounded_down(value: i64) -> i64 {
    match value.unsigned_abs().checked_ilog10() {
        Some(power @ 3..) => {
            value.checked_sub(value.rem_euclid(10_i64.pow(power))).unwrap_or(value)
        }
        _ => value,
    }
}

/// As a statement writes it: `2e5`.
pub fn short(value: i64) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    let zeros = text.len() - digits.len();
    if zeros >= 4 && digits.len() <= 2 { format!("{digits}e{zeros}") } else { text }
}

pub fn plus(name: &str, offset: i64) -> String {
    if offset == 0 { name.to_owned() } else { format!("{name}{offset:+}") }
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
