//! Times as OpenSSH and git write them.

use std::time::{Duration, SystemTime};

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::{Error, Result};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// Reads `YYYYMMDD` or `YYYYMMDDHHMM[SS]`, in UTC if `Z` follows and else in the system's time
/// zone. A date alone means the start of that day.
///
/// # Errors
/// [`Error::Time`], also for a day that no calendar has and for a time not after 1970 began.
pub fn parse_time(text: &str) -> Result<SystemTime> {
    (unix_seconds(text).and_then(|seconds| u64::try_from(seconds).ok()))
        .filter(|&seconds| seconds > 0)
        .and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds)))
        .ok_or_else(|| Error::Time(text.into()))
}

fn unix_seconds(text: &str) -> Option<i64> {
    let (digits, zone) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    if ![8, 12, 14].contains(&digits.len()) {
        return None;
    }
    let [month, day, hour, minute, second] =
        [4, 6, 8, 10, 12].map(|at| digits.get(at..at + 2).map_or(Some(0), |it| it.parse().ok()));
    // The seconds are added last, so that a leap second may be written as 60.
    let second = second.filter(|&second| second <= 60)?;
    let civil =
        DateTime::new(digits[..4].parse().ok()?, month?, day?, hour?, minute?, 0, 0).ok()?;
    let offset = match zone.to_ascii_uppercase().as_str() {
        "Z" | "UTC" => Offset::UTC,
        "" => local_offset(civil),
        _ => return None,
    };
    // Not by way of jiff's timestamps, which end before 99991231, the customary "never".
    Some(civil.duration_since(EPOCH).as_secs() + i64::from(second) - i64::from(offset.seconds()))
}

/// A time that the clocks skip or repeat is read by the clock as it was before the change.
fn local_offset(civil: DateTime) -> Offset {
    match TimeZone::system().to_ambiguous_timestamp(civil).offset() {
        AmbiguousOffset::Unambiguous { offset } => offset,
        AmbiguousOffset::Gap { before, .. } | AmbiguousOffset::Fold { before, .. } => before,
    }
}
