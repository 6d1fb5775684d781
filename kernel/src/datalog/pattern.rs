//! Regular expressions that must match a whole string, and what they cost.

use regex_lite::{Regex, RegexBuilder};
use whycert_certs::datalog::pattern::{bytes_as_chars, disputed};

use crate::failure::Result;
use crate::work::Meter;

/// The bytes that an automaton may have: these, doubled up to the library's own limit of 10 MiB.
const LEAST_SIZE: usize = 320;
const DOUBLINGS: usize = 15;

pub(super) struct Pattern {
    regex: Regex,
    states: usize,
}

impl Pattern {
    /// None if it is faulty, disputed or too large. Either way, a test with it has no value.
    pub fn new(source: &str, meter: &mut Meter) -> Result<Option<Pattern>> {
        meter.store(source.len())?;
        let source = bytes_as_chars(source);
        // A pattern that is well formed by itself cannot break out of the anchors.
        let whole = (disputed(&source).is_none() && Regex::new(&source).is_ok())
            .then(|| format!(r"\A(?:{source})\z"));
        let build = |size| {
            Some((
                RegexBuilder::new(whole.as_ref()?).crlf(true).size_limit(size).build().ok()?,
                size,
            ))
        };
        let Some((regex, size)) = (0..=DOUBLINGS).find_map(|it| build(LEAST_SIZE << it)) else {
            // With a counted repetition, that may have taken as long as the largest automaton does.
            let work = if source.contains('{') { LEAST_SIZE << DOUBLINGS } else { 0 };
            return meter.spend(work).map(|()| None);
        };
        let states = size / 64;
        // The matcher keeps a position for each group in each state.
        meter.store(states.saturating_mul(source.split('(').count()))?;
        Ok(Some(Pattern { regex, states }))
    }

    pub fn matches(&self, text: &str, meter: &mut Meter) -> Result<bool> {
        meter
            .spend(self.states.saturating_mul(text.len()))
            .map(|()| self.regex.is_match(&bytes_as_chars(text)))
    }
}
