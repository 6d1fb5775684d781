//! Where one set ends and another starts. Two wrong sets must not pass as one right one.

use crate::read::{Listed, has};

const TITLES: &str = "justification repair explanation diagnosis alternative option solution set";

/// What the lines so far have had.
#[derive(Default)]
pub(super) struct Boundary {
    has_entry: bool,
    has_numbered_title: bool,
    groups: usize,
    is_closed: bool,
    /// A blank line follows the last entry.
    is_spaced: bool,
    first_label: Option<String>,
}

impl Boundary {
    /// Whether a comment starts a second set. A ruler or a code fence ends the first.
    pub fn is_in_comment(&mut self, text: &str) -> bool {
        let text = text.trim();
        self.is_spaced |= self.has_entry && text.is_empty();
        self.is_closed |= self.has_entry && !text.is_empty() && !text.starts_with(['%', '/']);
        self.is_second_title(text)
    }

    /// Whether a line that lists axioms has a second set.
    pub fn is_in(&mut self, Listed { entries, label, is_counted, frame, .. }: &Listed) -> bool {
        // Only the count of the entries shows that a set goes on after a blank line.
        self.is_closed |= std::mem::take(&mut self.is_spaced) && !is_counted;
        let kind = frame.trim_matches([':', '.', ' ', '\n']).to_lowercase();
        let is_entry_label = ["fact", "rule", "axiom", "clause"].contains(&&*kind);
        let is_titled =
            self.is_second_title(frame) || self.has_entry && frame.contains(':') && !is_entry_label;
        // `J1:` and `R1:` may name sets, as may any label of several entries.
        let names_set = label.as_ref().is_some_and(|it| it.starts_with('j') || entries.len() > 1)
            || label.as_ref().is_some_and(|it| it.starts_with('r') && !it.starts_with("rule"));
        let restarts = label.is_some() && self.first_label == *label;
        let is_late = self.is_closed && !entries.is_empty() || names_set && self.has_entry;
        let bare: String = frame.split_whitespace().collect();
        let opened = bare.split(|it| !"{[(".contains(it)).filter(|it| !it.is_empty());
        self.groups += opened.count();
        let after_group = bare.split_once(['}', ']']).map_or("", |it| it.1);
        let is_divided = bare.contains('|') || after_group.contains(char::is_numeric);
        self.has_entry |= !entries.is_empty();
        let is_ruled = entries.is_empty() && bare.contains(['-', '#']);
        self.is_closed |= names_set || self.has_entry && (is_ruled || bare.contains(['}', ']']));
        self.first_label = self.first_label.take().or(label.clone());
        is_titled || restarts || is_late || is_divided || self.groups > 1
    }

    fn is_second_title(&mut self, text: &str) -> bool {
        let lower = text.to_lowercase();
        let mut words = lower.split(|it: char| !it.is_alphabetic());
        if !words.any(|word| has(TITLES, word)) {
            return false;
        }
        let is_numbered = text.contains(char::is_numeric);
        let is_second = self.has_entry || is_numbered && self.has_numbered_title;
        self.has_numbered_title |= is_numbered;
        is_second
    }
}
