//! Time, memory and output limits, and the way people write them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

const LONGEST_TIME: Duration = Duration::from_secs(30 * 24 * 3600);
const LARGEST_SIZE: f64 = (1u64 << 40) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// User plus system CPU time.
    pub time_ms: f64,
    /// Peak resident memory.
    pub memory_kib: u64,
    pub output_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time_ms: 2000.0, memory_kib: 256 << 10, output_bytes: 256 << 20 }
    }
}

impl Limits {
    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(self.time_ms / 1000.0)
    }

    /// These limits, but for the time and the memory (in bytes) that are given.
    pub fn overridden(self, time: Option<Duration>, memory: Option<u64>) -> Self {
        Self {
            time_ms: time.map_or(self.time_ms, super::milliseconds),
            memory_kib: memory.map_or(self.memory_kib, |bytes| bytes.div_ceil(1024)),
            ..self
        }
    }
}

/// Reads `1s`, `1.5 s` or POJ's `1000MS`. A bare number could mean either unit.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(&text.trim().to_lowercase()) {
        Ok(time) if (Duration::from_millis(1)..=LONGEST_TIME).contains(&time) => Ok(time),
        Ok(_) => Err(format!("`{text}` is out of range: a time is from 1ms to 30 days")),
        Err(_) => Err(format!("`{text}` is not a time with a unit, such as 2s or 500ms")),
    }
}

/// Reads a size in bytes. Online judges mean powers of 1024 by `65536K` and `64 MB`, so
/// every unit is binary.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let malformed = || format!("`{text}` is not a size with a unit, such as 64MiB or 65536KiB");
    let lowered = text.trim().to_lowercase();
    let (number, unit) = lowered.split_at(lowered.find(char::is_alphabetic).ok_or_else(malformed)?);
    let shift = match unit {
        "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        _ => return Err(malformed()),
    };
    let bytes = number.trim().parse::<f64>().map_err(|_| malformed())? * f64::from(1 << shift);
    if !(1.0..=LARGEST_SIZE).contains(&bytes) {
        return Err(format!("`{text}` is out of range: a size is from 1B to 1024GiB"));
    }
    Ok(bytes as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_read_as_judges_print_them() {
        for text in ["1500ms", "1500MS", "1.5s", "1.5 s", "1500 ms", "1s 500ms"] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["64MiB", "64 MB", "64m", "65536K", "65536 kB", "0.0625GiB"] {
            assert_eq!(parse_size(text), Ok(64 << 20), "{text}");
        }
    }

    #[test]
    fn limits_without_a_unit_or_out_of_range_are_refused() {
        for text in ["", "2", "0s", "-1s", "fast", "9999years"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
        for text in ["", "64", "0MiB", "-1MiB", "MiB", "nan", "1e30G", "2000GiB"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
