//! What a failed download, export or merge leaves in place of a table. A column of symbols would take it.

const STARTS: [&str; 8] =
    ["503 service", "504 gateway", "<!doctype html", "<html", "<?xml", "<error>", "{\"", "[{\""];
/// How the messages of servers start, after their codes.
const PHRASES: [&str; 19] = [
    "bad gateway",
    "bad request",
    "forbidden",
    "gateway time",
    "internal server",
    "invalid request",
    "not found",
    "page not found",
    "service not",
    "service temporarily",
    "service unavailable",
    "too many requests",
    "unauthorized",
    "access denied",
    "curl: (",
    "error code: ",
    "upstream connect error",
    "upstream request timeout",
    "no healthy upstream",
];

/// Whether the text is an error page or JSON. A table that `has_records` may start as a list does.
pub(super) fn is_reply(text: &str, has_records: bool) -> bool {
    let whole = text.trim();
    let first = whole.lines().next().unwrap_or_default().trim_end();
    let start = first.chars().take(30).collect::<String>().to_lowercase();
    let opens_json = whole
        .strip_prefix(['{', '['])
        .is_some_and(|rest| !has_records && rest.trim_start().starts_with(['"', '{', '}', ']']));
    let is_json =
        whole == "null" || opens_json && (first.len() == 1 || whole.ends_with(['}', ']']));
    let is_message = match start.as_bytes() {
        [b'4' | b'5', b'0'..=b'9', b'0'..=b'9', b':' | b' ', ..] => {
            PHRASES.iter().any(|it| start[4..].trim_start().starts_with(it))
        }
        [b'h', b't', b't', b'p', b'/', b'1'..=b'3', rest @ ..] => {
            matches!(rest, [b'.', _, b' ', b'1'..=b'5', ..] | [b' ', b'1'..=b'5', ..])
        }
        // Without a code, one word may well be a symbol.
        _ if start.contains(' ') => {
            start == "not found"
                || first == whole
                    && PHRASES.iter().any(|it| it.contains(' ') && start.starts_with(it))
        }
        _ => matches!(whole, "Unauthorized" | "Forbidden"),
    };
    is_json || is_message || STARTS.iter().any(|it| start.starts_with(it))
}

/// The line and the sign of a file that is not text in UTF-8, or that is in the middle of a merge.
pub(super) fn damage(text: &str) -> Option<(usize, &'static str)> {
    let find = |mark: &str| memchr::memmem::find(text.as_bytes(), mark.as_bytes());
    let zero = "this row has a zero byte, as an archive would, or UTF-16 with no byte-order mark";
    let conflict = || {
        let starts = text.starts_with("<<<<<<< ").then_some(0);
        let later = || find("\n<<<<<<< ").or_else(|| find("\n>>>>>>> ")).map(|at| at + 1);
        Some((starts.or_else(later)?, "this row is the mark of a merge conflict"))
    };
    let (at, cause) = find("\0").map(|at| (at, zero)).or_else(conflict)?;
    Some((1 + text[..at].matches('\n').count(), cause))
}
