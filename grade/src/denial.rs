//! Whether the words around an answer deny it or hold it back.

/// `t` is the end of "isn't".
const NEGATIVE: &str = "not t cannot no never neither nor nothing none nobody unable impossible \
    unlikely hardly scarcely insufficient lack lacks fail fails failed doubt doubtful";
/// These turn down what stands before them.
const REJECTING: &str = "false wrong incorrect untrue unknown unproven unlikely doubtful";
const DOUBTING: &str = "whether if unless perhaps maybe might may could suppose assume unclear";
/// A clause starts at one of these.
const JOINTS: &str = "so therefore thus hence but and which means then because since";
const CUES: &str = "statement claim hypothesis conclusion query goal answer option";

pub(crate) fn has(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_in(word, list))
}

fn is_in(word: &str, list: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// In lower case, without "a" and "an".
pub(crate) fn words(text: &str) -> Vec<String> {
    let all = text.split(|it: char| !it.is_alphanumeric());
    all.filter(|it| !matches!(*it, "" | "a" | "an")).map(str::to_lowercase).collect()
}

/// The words of each clause, with the word that starts it.
pub(crate) fn clauses(text: &str) -> Vec<Vec<String>> {
    let split = |part: &str| {
        let own = words(part);
        let all = own.chunk_by(|_, next| !is_in(next, JOINTS)).map(<[String]>::to_vec);
        let all: Vec<_> = all.collect();
        if all.is_empty() { vec![Vec::new()] } else { all }
    };
    text.split([',', ';', ':']).flat_map(split).collect()
}

pub(crate) fn is_doubted(sentence: &[String]) -> bool {
    has(sentence, DOUBTING)
}

/// Whether a clause denies its word at `at`. In "a seal not an otter", the seal stands.
pub(crate) fn is_denied(clause: &[String], at: usize) -> bool {
    let after = &clause[at + 1..];
    has(&clause[..at], NEGATIVE)
        || has(clause, REJECTING)
        || has(after, NEGATIVE) && after.first().is_none_or(|it| it != "not")
}

/// Whether the text before a label keeps it from being asserted, as "nothing shows that the
/// statement is" and "the statement is never" do. A "not" in the statement itself does not.
/// `is_negated`: the label's own "not" has been read already.
pub(crate) fn withholds_label(before: &str, is_negated: bool) -> bool {
    let clause = clauses(before).pop().unwrap_or_default();
    let Some(cue) = clause.iter().rposition(|it| is_in(it, CUES)) else {
        return !is_negated && clause.last().is_some_and(|it| is_in(it, NEGATIVE));
    };
    let unquoted = words(before.rsplit(['"', '”']).next().unwrap_or(before)).len();
    let rest = &clause[cue.max(clause.len().saturating_sub(unquoted))..];
    let verb = rest.iter().rposition(|it| is_in(it, "is was must should would"));
    has(&clause[..cue], NEGATIVE) && !is_in(&clause[0], "because since as")
        || !is_negated && has(&rest[verb.unwrap_or(0)..], NEGATIVE)
}
