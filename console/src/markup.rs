//! Users' text in a report, where it must stay text.

/// A GitHub runner obeys this anywhere in a line of its log.
pub(crate) const LOG_COMMAND: &str = "##[";

/// One line that steers neither a terminal nor a CI runner. Within quotation marks, its escapes
/// read back as what they stand for.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        if is_harmful(character) {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    plain.replace(LOG_COMMAND, "##\\u{5b}")
}

/// Control characters, those that reorder or break a line, and two that XML cannot hold.
fn is_harmful(it: char) -> bool {
    it.is_control()
        || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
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
