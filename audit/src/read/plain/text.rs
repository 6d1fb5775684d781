//! One line, with its decoration removed and its quotations hidden.

use std::ops::Range;

use super::vocabulary::has;

/// LaTeX's commands for a subsumption, each with its sign. The longer comes first.
pub const LATEX_SUBSUMPTIONS: [(&str, &str); 2] =
    [("\\not\\sqsubseteq", "⋢"), ("\\sqsubseteq", "⊑")];
/// What is read in the place of Markdown, LaTeX and other spellings of logical signs.
const SPELLINGS: &[(&str, &[&str])] = &[
    ("", &["**", "`", "$", "\\(", "\\)", "\\[", "\\]"]),
    (" ", &["\\,", "\\;", "\\ ", "\\quad", "\u{a0}"]),
    (
        "→",
        &["\\rightarrow", "\\Rightarrow", "\\implies", "\\to ", "\\vdash", "|-", "=>", "->", "⟶"],
    ),
    ("←", &["\\leftarrow", "<-"]),
    (",", &["\\wedge", "\\land", "∧"]),
    ("⊑", &[LATEX_SUBSUMPTIONS[1].0, "\\subseteq", "⊆"]),
    ("⋢", &[LATEX_SUBSUMPTIONS[0].0]),
    ("≡", &["\\equiv"]),
    ("⊓", &["\\sqcap"]),
    ("⊔", &["\\sqcup"]),
    ("∀", &["\\forall"]),
    ("∃", &["\\exists"]),
    ("¬", &["\\lnot", "\\neg"]),
    ("⊤", &["\\top"]),
    ("⊥", &["\\bot"]),
    ("∘", &["\\circ"]),
    ("≥", &["\\geq", "\\ge "]),
    ("≤", &["\\leq", "\\le "]),
    ("≠", &["\\neq", "\\ne "]),
    ("=", &["\\mapsto", "↦"]),
    ("∴", &["\\therefore"]),
    ("∎", &["\\checkmark", "\\square", "\\blacksquare", "\\qed"]),
    ("goal: ", &["?-"]),
];
const WRAPPERS: [&str; 7] =
    ["\\boxed{", "\\textbf{", "\\text{", "\\mathsf{", "\\mathit{", "\\mathrm{", "\\texttt{"];

/// What stands in `mask` for each byte of a quotation.
const HIDDEN: char = '\u{1}';

#[derive(Clone)]
pub(super) struct Line {
    pub text: String,
    /// The same, with the insides of strings, quoted names and IRIs hidden.
    pub mask: String,
}

impl Line {
    pub fn new(mut rest: &str) -> Line {
        let (mut text, mut mask, mut wrappers) = (String::new(), String::new(), 0);
        while let Some(next) = rest.chars().next() {
            let follows_word = text.ends_with(is_word);
            let (length, shown) = if let Some(length) = quotation(rest, follows_word) {
                text += &rest[..length];
                mask.push(next);
                mask.extend(std::iter::repeat_n(HIDDEN, length - 2));
                mask += &rest[length - 1..length];
                (length, "")
            } else if next.is_ascii_alphanumeric() {
                (1, &rest[..1])
            } else if let Some(end) = ["'t", "’t"].iter().find(|it| rest.starts_with(*it))
                && text.ends_with('n')
            {
                _ = (text.pop(), mask.pop());
                (end.len(), " not")
            } else if let Some(respelt) = SPELLINGS.iter().find_map(|(to, all)| {
                all.iter().find(|it| rest.starts_with(*it)).map(|from| (from.len(), *to))
            }) {
                respelt
            } else if let Some(wrapper) = WRAPPERS.iter().find(|it| rest.starts_with(*it)) {
                wrappers += 1;
                (wrapper.len(), "")
            } else if next == '}' && wrappers > 0 {
                wrappers -= 1;
                (1, "")
            } else {
                (next.len_utf8(), &rest[..next.len_utf8()])
            };
            text += shown;
            mask += shown;
            rest = &rest[length..];
        }
        Line { text, mask }
    }

    /// Takes off a bullet and a label, such as `Step 3:`, `3.`, `(3)` or `F2:`. Returns the label.
    pub fn take_label(&mut self) -> Option<String> {
        let mut rest =
            self.mask.trim_start_matches(|it: char| it.is_whitespace() || "*•>|".contains(it));
        // A minus is a bullet only if a space follows.
        rest = rest.strip_prefix("- ").unwrap_or(rest).trim_start_matches([' ', '*']);
        let (label, rest) = label(rest).map_or((None, rest), |(label, rest)| (Some(label), rest));
        self.keep_last(rest.len());
        label
    }

    /// Takes off all but so many bytes at the end.
    pub fn keep_last(&mut self, length: usize) {
        let start = self.mask.len() - length;
        self.text.drain(..start);
        self.mask.drain(..start);
    }

    /// Takes off what follows a `%` or `//` that has a space before it, and is not in a sum.
    pub fn drop_comment(&mut self) {
        let marks = self.mask.match_indices(" %").chain(self.mask.match_indices(" //"));
        let is_operator = |&(at, mark): &(usize, &str)| {
            self.mask[at + mark.len()..].trim_start().starts_with(char::is_numeric)
        };
        if let Some((at, _)) = marks.filter(|it| !is_operator(it)).min() {
            self.text.truncate(at);
            self.mask.truncate(at);
        }
    }

    /// The line with a space for each mark of a quotation that stands where `is_free` says.
    pub fn unquoted(&self, is_free: impl Fn(usize) -> bool) -> Option<Line> {
        let hides = |at: usize| self.mask.as_bytes().get(at) == Some(&(HIDDEN as u8));
        let marks = self.mask.match_indices(['"', '\'']).map(|it| it.0);
        let marks = marks.filter(|&at| (hides(at + 1) || hides(at.wrapping_sub(1))) && is_free(at));
        let mut text = None;
        marks.for_each(|at| {
            text.get_or_insert_with(|| self.text.clone()).replace_range(at..=at, " ")
        });
        text.map(|it| Line::new(&it))
    }

    /// The position after the bracket that closes the one at `open`.
    pub fn closing(&self, open: usize) -> Option<usize> {
        let mut depth = 0usize;
        let end = self.mask[open..].bytes().position(|byte| {
            depth += usize::from(matches!(byte, b'(' | b'{'));
            depth -= usize::from(matches!(byte, b')' | b'}'));
            depth == 0
        });
        Some(open + end? + 1)
    }

    /// The words and signs of a stretch. A word holds its quotations, prefixes and inner hyphens.
    pub fn tokens(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut tokens, mut start) = (Vec::new(), range.start);
        while let Some(first) = self.mask[start..range.end].chars().next() {
            let length = word_length(&self.mask[start..range.end]).max(first.len_utf8());
            tokens.extend((!first.is_whitespace()).then_some(start..start + length));
            start += length;
        }
        tokens
    }
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn word_length(mask: &str) -> usize {
    let mut chars = mask.char_indices().peekable();
    let mut previous = ' ';
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map_or(' ', |it| it.1);
        let is_quoted = [previous, c, next].contains(&HIDDEN);
        let joins = match c {
            ':' => is_word(next),
            '-' => at > 0 && is_word(next) && !(previous.is_numeric() && next.is_numeric()),
            '.' => {
                previous.is_ascii_digit()
                    && next.is_ascii_digit()
                    && mask.starts_with(char::is_numeric)
            }
            '^' => previous == '"' || previous == '^',
            '@' => previous == '"',
            _ => is_word(c),
        };
        if !is_quoted && !joins {
            return at;
        }
        previous = c;
    }
    mask.len()
}

/// The length of the string, quoted name or IRI that the text starts with.
fn quotation(text: &str, follows_word: bool) -> Option<usize> {
    let close = match text.as_bytes()[0] {
        b'"' => b'"',
        b'\'' if !follows_word => b'\'',
        b'<' => {
            let end = text[1..].find(|it: char| it.is_whitespace() || "<>".contains(it))? + 1;
            return (end > 1 && text[end..].starts_with('>')).then_some(end + 1);
        }
        _ => return None,
    };
    let mut is_escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let is_end = byte == close && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    Some(end? + 2)
}

/// A label in lower case, and the text after it.
fn label(text: &str) -> Option<(String, &str)> {
    let inside = text.strip_prefix(['(', '[', '#']).unwrap_or(text);
    let (word, rest) = inside.split_at(inside.find(|it: char| !it.is_ascii_alphabetic())?);
    let (word, rest) = (word.to_ascii_lowercase(), rest.trim_start());
    let (digits, rest) =
        rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len()));
    let is_plain = ["", "step", "line"].contains(&&*word);
    let is_named =
        word.len() <= 2 && word != "no" || ["fact", "rule", "premise", "axiom"].contains(&&*word);
    let after = rest.trim_start_matches([')', ']', '.', ':']);
    let has_mark =
        after.len() < rest.len() && !after.starts_with(|it: char| it.is_ascii_digit() || it == '-');
    // `17 < 18` has no label.
    let operator = rest.split_whitespace().next().unwrap_or_default();
    let is_operand = word.is_empty() && has("< <= > >= = == != ≤ ≥ ≠ + * /", operator);
    let is_label = has_mark && (is_plain || is_named)
        || is_plain && rest.starts_with([' ', '\t']) && !is_operand
        || word == "step" && rest.is_empty();
    let label = if is_plain { digits.to_owned() } else { word + digits };
    (is_label && !digits.is_empty() && (is_plain || !after.trim().is_empty()))
        .then_some((label, after))
}

/// Whether a text ends with its first bracket's match, and has no comment for a parser to pass over.
pub(crate) fn is_one_atom(text: &str) -> bool {
    let line = Line::new(text);
    line.mask.find('(').is_none_or(|open| line.closing(open) == Some(line.mask.len()))
        && !["%", "//", "/*"].iter().any(|it| line.mask.contains(it))
}

/// The letters and the digits of a label.
pub(super) fn label_parts(label: &str) -> (&str, &str) {
    label.split_at(label.trim_end_matches(char::is_numeric).len())
}
