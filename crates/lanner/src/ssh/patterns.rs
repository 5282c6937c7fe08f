//! OpenSSH's pattern lists, as in `*@example.org,!intern@example.org`.

/// OpenSSH matches nothing against a list that holds a longer pattern.
const MAX_PATTERN_LEN: usize = 1022;

/// Whether some pattern of the list matches `name`, and none that starts with `!` does.
pub(super) fn list_matches(list: &str, name: &str) -> bool {
    let mut is_matched = false;
    // As in OpenSSH, a comma at the end starts no further pattern.
    for entry in list.split_terminator(',') {
        let negated = entry.strip_prefix('!');
        let pattern = negated.unwrap_or(entry);
        if pattern.len() > MAX_PATTERN_LEN {
            return false;
        }
        if matches(pattern.as_bytes(), name.as_bytes()) {
            if negated.is_some() {
                return false;
            }
            is_matched = true;
        }
    }
    is_matched
}

/// `*` stands for any bytes and `?` for one. Letter case counts.
///
/// After a mismatch only the latest star takes one more byte: whatever an earlier star could take,
/// that one can too. So the time is at most the product of the lengths.
fn matches(mut pattern: &[u8], mut name: &[u8]) -> bool {
    let mut latest_star: Option<(&[u8], &[u8])> = None;
    loop {
        (pattern, name) = match (pattern, name, latest_star) {
            ([], [], _) => return true,
            ([b'*', after @ ..], _, _) => *latest_star.insert((after, name)),
            ([wanted, after @ ..], [found, rest @ ..], _) if wanted == found || *wanted == b'?' => {
                (after, rest)
            }
            (_, _, Some((after, [_, rest @ ..]))) => *latest_star.insert((after, rest)),
            _ => return false,
        };
    }
}
