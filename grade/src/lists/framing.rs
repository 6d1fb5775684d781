//! The words that may stand around the entries of a list. Any other may deny or change them.

use whycert_audit::{has, is_listing, quantifier};

use crate::Kind;
use crate::denial::{has_any, words};

/// These tell new facts from old ones.
const NEWNESS: &str = "not stated|not given|not already stated|not in the original program|\
    no duplicates|no new facts|non trivial|given facts excluded";
const DENIALS: &str = "not derived|not derivable|not entailed|not true|not consequences|\
    not in the closure|cannot be derived|do not follow|do not hold|false";

/// The words of a text in lower case, each between spaces, less some phrases.
pub(super) fn without(text: &str, phrases: &str) -> String {
    let is_kept = |it: char| it.is_alphanumeric() || !is_listing(&it.to_string());
    let words = text.split(|it: char| !is_kept(it) || " $`\\_>".contains(it));
    let words = words.filter(|it| !it.is_empty()).map(|it| it.to_lowercase() + " ");
    let text = format!(" {}", String::from_iter(words));
    phrases.split('|').fold(text, |text, it| text.replace(&format!(" {it} "), " "))
}

/// Whether a text has only words and signs that assert nothing.
pub(super) fn is_frame(text: &str) -> bool {
    without(text, NEWNESS).split_whitespace().all(is_listing)
}

/// The first word of a text that makes a list something other than what was asked for.
pub(super) fn misnomer(text: &str, kind: Kind) -> Option<String> {
    let is_foreign = |word: &String| match kind {
        Kind::Closure | Kind::Rank => has("justification justifications repair repairs", word),
        _ if has("closure ranking", word) => true,
        Kind::Repair => {
            has("justification justifications repairs entail entails derive gives follows", word)
        }
        _ => {
            has("remove delete drop repair repairs", word)
                || kind == Kind::Justification && word == "justifications"
        }
    };
    let words = words(text);
    // "All facts" is what a closure is, and its counts are checked.
    let count = quantifier(&words).filter(|_| !matches!(kind, Kind::Rank | Kind::Closure));
    count.or(words.iter().find(|it| is_foreign(it))).cloned()
}

/// Whether a heading says that the theory states its facts.
pub(super) fn calls_given(heading: &str) -> bool {
    let own = words(&without(heading, NEWNESS));
    has_any("given axioms", &own)
        && !has_any("derive derived entailed inferred follow from closure new", &own)
        || words(heading) == ["no", "new", "facts"]
}

/// Whether a heading says that its facts do not follow, if it can be read.
pub(super) fn denies(heading: &str) -> Option<bool> {
    let heading = heading.replace(char::is_numeric, "");
    let is_denial = DENIALS.split('|').any(|it| is_frame(&without(&heading, it)));
    is_frame(&heading).then_some(false).or(is_denial.then_some(true))
}

/// How many facts a heading says that it has. The number of a round or a rule is no count.
pub(super) fn counts(heading: &str) -> Vec<usize> {
    // The noun of the last name, as in "rules 1, 2", and whether a number would go on with it.
    let (mut found, mut noun, mut is_name) = (Vec::new(), String::new(), false);
    for word in without(&heading.replace('(', " of "), NEWNESS).split_whitespace() {
        let digits = if word == "one" { "1" } else { word.trim_matches(char::is_alphabetic) };
        if !digits.is_empty() {
            found.extend((!is_name).then(|| digits.parse().unwrap_or(usize::MAX)));
            is_name &= noun.ends_with('s');
        } else {
            if !has("and to", word) {
                noun = word.into();
            }
            is_name = has("round step rule axiom clause", noun.trim_end_matches('s'));
        }
    }
    found
}
