//! Users' text in a report, where it must stay text.

use whycert_syntax::escape_invisible;

/// A GitHub runner obeys this anywhere in a line of its log.
pub(crate) const LOG_COMMAND: &str = "##[";

/// One line that hides nothing, and steers neither a terminal nor a CI runner.
pub fn plain(text: &str) -> String {
    escape_invisible(text).replace(LOG_COMMAND, "##\\u{5b}")
}

/// A code span in Markdown, which links and mentions nothing.
pub fn code(text: &str) -> String {
    let (text, fence) = (plain(text), backticks(text, 1));
    let pad = if text.contains('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A run of backticks that nothing in the text can close.
pub fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
