//! A step that goes on over several lines. Apart, its conclusion and its reason would be two steps.

use whycert_syntax::Document;

use super::text::{Line, is_word};
use super::vocabulary::{BACKWARD, FORWARD, GIVEN, has};
use super::{LONGEST_LINE, Mention, is_comment, mentions};

/// A tidied line that is no comment, with the lines that go on from it.
pub(super) struct Joined {
    pub number: usize,
    pub line: Line,
    pub is_heading: bool,
    pub is_too_long: bool,
}

pub(super) fn joined(document: &Document, text: &str) -> Vec<Joined> {
    let mut lines: Vec<Joined> = Vec::new();
    // Of the last line: it breaks off, and it is an item of a list that goes on from another line.
    let (mut is_open, mut is_item) = (false, false);
    for (number, raw) in (1..).zip(text.lines()) {
        if is_comment(raw) {
            is_item = false;
            continue;
        }
        let mut line = Line::new(raw.get(..LONGEST_LINE).unwrap_or(raw));
        line.drop_comment();
        let item = ["- ", "* ", "• "].iter().find_map(|it| line.text.trim_start().strip_prefix(it));
        let has_mention = || !mentions(document, &line).is_empty();
        let goes_on = is_open
            || is_item && item.is_some()
            || gives_reason(&line) && has_mention()
            || is_bracketed_reason(&line);
        let start = line.text.len() - item.unwrap_or(&line.text).len();
        let (joint, is_too_long) = (if is_item { ", " } else { " " }, raw.len() > LONGEST_LINE);
        is_item = item.is_some() && (is_open || is_item);
        is_open = (breaks_off(&line) || !goes_on && leads_in(document, &line)) && has_mention();
        match lines.last_mut().filter(|_| goes_on && !is_too_long) {
            // It is not read, and need not grow.
            Some(last) if last.is_too_long => {}
            Some(last) => {
                last.line.text.extend([joint, &line.text[start..]]);
                last.line.mask.extend([joint, &line.mask[start..]]);
                last.is_too_long = last.line.text.len() > LONGEST_LINE;
            }
            None => {
                let is_heading = raw.trim_start().starts_with('#');
                lines.push(Joined { number, line, is_heading, is_too_long });
            }
        }
    }
    lines
}

/// Whether a line ends as "p(a) because", "p(a), so we get:" or "p(X) :- q(X)," does.
fn breaks_off(line: &Line) -> bool {
    let text = line.mask.trim_end();
    let lead = text.trim_end_matches([':', ' ']);
    let last =
        line.tokens(0..lead.len()).pop().map(|it| lead[it].to_lowercase()).unwrap_or_default();
    [BACKWARD, FORWARD, "that if means"].iter().any(|list| has(list, &last))
        || text.ends_with(":-")
        || has(", and", &last) && text.contains(":-")
}

/// Whether a line is a reason that waits for its conclusion, as "Since p(a)," is.
fn leads_in(document: &Document, line: &Line) -> bool {
    let mut line = line.clone();
    line.take_label();
    let is_reason = |it: &Mention| has(BACKWARD, &line.mask[..it.span.start].trim().to_lowercase());
    line.mask.trim_end().ends_with([',', ':'])
        && matches!(&mentions(document, &line)[..], [only] if is_reason(only))
}

/// Whether a line is just "(given)" or "(from p(a))".
fn is_bracketed_reason(line: &Line) -> bool {
    let inside = line.mask.trim().strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let first = inside.and_then(|it| it.split(' ').next()).unwrap_or_default().to_lowercase();
    has(BACKWARD, &first) || has(GIVEN, &first)
}

/// Whether a line starts in the middle of a sentence, as "because p(a)" does.
fn gives_reason(line: &Line) -> bool {
    let text = line.mask.trim_start();
    let mut words = text.trim_start_matches("This follows ").split(|it| !is_word(it));
    let starts = has("because since from by using via", words.next().unwrap_or_default());
    starts && !words.any(|it| has(FORWARD, it)) || text.starts_with(":-") || text.starts_with('←')
}
