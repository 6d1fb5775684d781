//! Whether the words around an answer deny it or hold it back.

use whycert_audit::has;

/// `t` is the end of "isn't".
const NEGATIVE: &str = "not t cannot no non never neither nor nothing none nobody unable impossible \
    unlikely hardly scarcely insufficient lack lacks fail fails failed doubt doubtful";
/// These turn down what stands before them.
const REJECTING: &str = "false wrong incorrect untrue unknown unproven unlikely doubtful";
const DOUBTING: &str = "whether if unless perhaps maybe might may could suppose assume unclear";
/// These put another statement in the place of the one in question.
const REVERSING: &str = "negation opposite contrary converse inverse reverse";
/// How many bytes before a label are searched for what withholds it.
const LONGEST_LEAD: usize = 1000;
/// These leave a label open.
const WEAKENING: &str = "perhaps maybe might may could possibly potentially conceivably";
/// A clause starts at one of these.
const JOINTS: &str = "so therefore thus hence but and which means then because since";
const CUES: &str = "statement claim hypothesis conclusion query goal answer option";

pub(crate) fn has_any(list: &str, words: &[String]) -> bool {
    words.iter().any(|word| has(list, word))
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
        let all = own.chunk_by(|_, next| !has(JOINTS, next)).map(<[String]>::to_vec);
        let all: Vec<_> = all.collect();
        if all.is_empty() { vec![Vec::new()] } else { all }
    };
    text.split([',', ';', ':']).flat_map(split).collect()
}

pub(crate) fn is_doubted(sentence: &[String]) -> bool {
    has_any(DOUBTING, sentence)
}

/// Whether a clause denies its word at `at`. In "a seal not an otter", the seal stands.
pub(crate) fn is_denied(clause: &[String], at: usize) -> bool {
    let after = &clause[at + 1..];
    has_any(NEGATIVE, &clause[..at])
        || has_any(REJECTING, clause)
        || has_any(NEGATIVE, after) && after.first().is_none_or(|it| it != "not")
}

/// Whether the text before a label keeps it from being asserted, as "nothing shows that the
/// statement is" and "the statement is never" do. A "not" in the statement itself does not.
/// `is_negated`: the label's own "not" has been read already.
pub(crate) fn withholds_label(before: &str, is_negated: bool) -> bool {
    let start = before.len().saturating_sub(LONGEST_LEAD);
    let before = (start..).find_map(|at| before.get(at..)).unwrap_or_default();
    let clause = clauses(before).pop().unwrap_or_default();
    let cue = clause.iter().rposition(|it| has(CUES, it));
    let unquoted = words(before.rsplit(['"', '”']).next().unwrap_or(before)).len();
    let (lead, rest) = (
        &clause[..cue.unwrap_or(0)],
        &clause[cue.unwrap_or(0).max(clause.len().saturating_sub(unquoted))..],
    );
    // After "the statement" its own words may follow, up to the last verb.
    let is_restated = cue.is_some_and(|it| !has("answer option", &clause[it]));
    let verb = rest.iter().rposition(|it| is_restated && has("is was must should would", it));
    let own = &rest[verb.unwrap_or(0)..];
    // "The opposite of the statement" is another one, but "on the contrary" changes nothing.
    let reverses =
        |at: usize| has(REVERSING, &lead[at]) && lead.get(at + 1).is_none_or(|it| it == "of");
    let is_turned =
        has_any(NEGATIVE, lead) || (0..lead.len()).any(reverses) || has_any(REVERSING, rest);
    is_turned && !has("because since as", &clause[0])
        || has_any(WEAKENING, own)
        || !is_negated && has_any(NEGATIVE, own)
}
