//! An error in an input as people read it: the source line, a caret, the way out, and the imports
//! or includes that led to the file.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use whycert_syntax::{Place, escape_invisible, read_bytes};
use whycert_verdict::Error;

/// Of a long line, so many characters are shown before the caret, and so many in all.
const BEFORE: usize = 50;
const SHOWN: usize = 100;

/// The text of an error, on several lines if it has a place in an input.
pub fn describe(error: &Error) -> String {
    let Error::Input(error) = error else { return error.to_string() };
    let line = error.line().map(String::from).or_else(|| line_on_disk(&error.place));
    let mut lines = error.message.lines();
    let message = lines.next().unwrap_or("");
    let (cause, hint) = if line.is_some() { split_hint(message) } else { (message, None) };
    let title = escape_invisible(&format!("{}: {cause}", error.place)).into_owned();
    let mut group = Group::with_title(Level::ERROR.no_name().primary_title(title));
    if let Some(line) = &line {
        group = group.element(snippet(line, &error.place, AnnotationKind::Primary));
    }
    let hints = hint.into_iter().chain(lines).map(|it| Level::HELP.message(escape_invisible(it)));
    let mut groups = vec![group.elements(hints)];
    for (place, verb) in error.chain() {
        let title = escape_invisible(&format!("{verb} from {place}")).into_owned();
        let quoted = line_on_disk(place).map(|it| snippet(&it, place, AnnotationKind::Context));
        groups.push(Group::with_title(Level::NOTE.secondary_title(title)).elements(quoted));
    }
    // Lines have been cut already.
    Renderer::plain().term_width(usize::MAX / 2).render(&groups)
}

/// The lines of [`describe`] that show the place, for a report that has the message already.
pub fn source_lines(error: &Error) -> Vec<String> {
    let text = if matches!(error, Error::Input(_)) { describe(error) } else { String::new() };
    let lines = text.lines().skip(1).filter(|it| !it.trim_start().starts_with("= help:"));
    lines.map(Into::into).collect()
}

/// A message is a cause and then, after a semicolon that is not in a quotation, the way out.
fn split_hint(message: &str) -> (&str, Option<&str>) {
    let is_joint = |&at: &usize| {
        let cause = &message[..at];
        let is_closed = |mark| cause.replace("\\\"", "").matches(mark).count() % 2 == 0;
        !cause.ends_with(' ') && is_closed('"') && is_closed('`')
    };
    match message.match_indices("; ").map(|it| it.0).find(is_joint) {
        Some(at) => (&message[..at], Some(&message[at + 2..])),
        None => (message, None),
    }
}

/// A pipe cannot be read again, and a goal that was typed is no file.
fn line_on_disk(place: &Place) -> Option<String> {
    if place.line == 0 || !place.file.is_file() || place.file.as_os_str() == "goal" {
        return None;
    }
    let bytes = read_bytes(&place.file).ok()?;
    let lossy = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let text = whycert_syntax::decode_text(bytes, &place.file).unwrap_or(lossy);
    text.split(['\n', '\r']).nth(place.line - 1).map(Into::into)
}

fn snippet(
    line: &str,
    place: &Place,
    kind: AnnotationKind,
) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    let (text, marked) = excerpt(line, place.column);
    Snippet::source(text).line_start(place.line).annotation(kind.span(marked))
}

/// The part of a line around a column, with invisible characters spelled out, and the bytes of it
/// to mark: the word at the column, or all of it for column 0.
fn excerpt(line: &str, column: usize) -> (String, Range<usize>) {
    let indent = line.chars().take_while(|it| matches!(it, ' ' | '\t')).count();
    let at = column.checked_sub(1).unwrap_or(indent);
    let from = at.saturating_sub(BEFORE).max(indent.min(at));
    let mut rest = line.chars().skip(from);
    let shown: Vec<char> = rest.by_ref().take(SHOWN).collect();
    let (before, after) = shown.split_at((at - from).min(shown.len()));
    let word = after.iter().take_while(|&&it| it.is_alphanumeric() || it == '_').count();
    let (marked, after) =
        after.split_at(if column == 0 { after.len() } else { word.max(1).min(after.len()) });
    let [before, marked, after] =
        [before, marked, after].map(|it| escape_invisible(&String::from_iter(it)).into_owned());
    let cut = |is_cut| if is_cut { "..." } else { "" };
    let before = cut(from > indent).to_owned() + &before;
    let span = before.len()..before.len() + marked.len();
    (before + &marked + &after + cut(rest.next().is_some()), span)
}
