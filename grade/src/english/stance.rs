//! Whether the words around a statement assert it, ask about it, suppose it or deny that it is known.

use whycert_audit::has;

use super::tokens::{Class, Token};

/// A statement after one of these is asked about or wanted.
const ASKING: &str = "whether unless maybe perhaps possibly probably likely possible potentially \
    suffices suffice sufficient require requires required requirement goal subgoal want wants \
    asked asks asking checking determining would some missing";
/// As [`ASKING`], after "to" or "must", or at the start of the sentence.
const SEEKING: &str = "prove show determine check verify find see evaluate establish derive decide \
    test confirm get have obtain";
/// A statement after one of these is not known to hold.
const DENYING: &str =
    "nothing none never neither nor without lack lacks insufficient unclear unknown";
/// As [`DENYING`], unless they are denied themselves: "no doubt".
const DOUBTING: &str = "doubt doubts doubtful dubious unlikely unsure deny dispute disbelieve";
/// These name a statement, which may be the one in question.
const NAMING: &str = "statement claim hypothesis question query assertion proposition contradicts \
    contradicting contradiction opposite negation contrary";
const TELLING: &str = "states stated says tells told know mentions";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stance {
    #[default]
    Asserted,
    /// "We need to show that ..."
    Wanted,
    /// "Nothing says that ..."
    NotKnown,
    /// "Suppose that ..."
    Supposed,
}

/// What the words so far make of the next statement of a sentence.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub stance: Stance,
    /// It follows "the statement" or the like.
    pub is_named: bool,
    /// It follows "says" or the like, after any such name.
    pub is_told: bool,
    /// It follows "so".
    pub is_conclusion: bool,
    /// It follows "because".
    pub is_reason: bool,
    /// It is the reason for the statement before it.
    pub is_trailing: bool,
    /// An "if" is open, or a purpose: "for Pip to be slow, Pip must be wet".
    pub is_conditional: bool,
    follows_statement: bool,
}

impl Frame {
    /// Takes in a word that is part of no statement.
    pub fn pass(&mut self, tokens: &[Token], at: usize, statement_is_next: bool) {
        let get = |at: usize| tokens.get(at).copied().unwrap_or(Token::sign(Class::Bar));
        let (it, before, next) = (tokens[at], get(at.wrapping_sub(1)), get(at + 1));
        let earlier = get(at.wrapping_sub(2));
        let afresh = Frame { follows_statement: self.follows_statement, ..Frame::default() };
        let is_trailing = self.follows_statement && !self.is_reason || self.is_trailing;
        let stance = match it.class {
            Class::Then if self.is_conditional => return,
            Class::So | Class::Then => {
                return *self = Frame { is_conclusion: true, ..Frame::default() };
            }
            Class::Because | Class::Open | Class::Bar => {
                let is_trailing = is_trailing && before.class != Class::And;
                return *self = Frame { is_reason: true, is_trailing, ..afresh };
            }
            _ if has("but however although though yet except besides", it.word)
                || it.word == "than" && before.word == "other" =>
            {
                return *self = Frame::default();
            }
            Class::Preposition | Class::Content
                if has("by from using given", it.word) && is_trailing =>
            {
                return (self.is_reason, self.is_trailing) = (true, true);
            }
            Class::Comma | Class::And => {
                let is_fronted = has("to for in although while though no", tokens[0].word);
                let goes_on = statement_is_next && !(is_fronted && it.class == Class::Comma)
                    || matches!(next.class, Class::Or | Class::And | Class::That | Class::Quote)
                    || next.word == "nor"
                    || next.is_known() && !statement_is_next;
                self.is_conditional |=
                    is_fronted && self.follows_statement && self.stance == Stance::Wanted;
                let is_open = self.is_conditional && !is_fronted;
                self.is_named &= next.class == Class::Quote;
                if goes_on || is_open { return } else { Stance::Asserted }
            }
            Class::If if next.word == "we" && !has("knew had can could", get(at + 2).word) => {
                return;
            }
            Class::If => {
                self.is_conditional = true;
                Stance::Wanted
            }
            // "Pip is not ..." denies a property, and not our knowledge of it.
            Class::Not
                if before.is_finite()
                    && earlier.is_entity()
                    && !has("stated known said mentioned described given listed", next.word) =>
            {
                return;
            }
            Class::No | Class::Not if has("doubt need only", next.word) => return,
            _ if self.stance == Stance::NotKnown && has("deny denied denying doubted", it.word) => {
                Stance::Asserted
            }
            _ if before.word == "to"
                && has("point note mention remember recall stress", it.word) =>
            {
                Stance::Asserted
            }
            _ if has(DOUBTING, it.word) => {
                let denies = |it: &Token| {
                    matches!(it.class, Class::No | Class::Not)
                        || has("without beyond never little", it.word)
                };
                if denies(&before) || denies(&earlier) {
                    Stance::Asserted
                } else {
                    Stance::NotKnown
                }
            }
            Class::Not | Class::No => Stance::NotKnown,
            Class::Can if before.is_entity() => Stance::Wanted,
            _ if has(DENYING, it.word) => Stance::NotKnown,
            _ if has("assume assuming suppose supposing", it.word) => Stance::Supposed,
            // "Case 1: Pip is an otter."
            _ if it.word == "case" && next.class == Class::Number => Stance::Supposed,
            _ if has(NAMING, it.word) => return (self.is_named, self.is_told) = (true, false),
            _ if has(TELLING, it.word) && before.word != "to" => return self.is_told = true,
            _ => {
                let is_sought =
                    at == 0 || has("to must will", before.word) && !has("us able", earlier.word);
                let is_wanted = has(ASKING, it.word) && before.word != "we"
                    || has("want require", it.word)
                    || has(SEEKING, it.word) && is_sought
                    || has("conclude infer deduce say know", it.word)
                        && before.word == "to"
                        && !has("us able safe enough", earlier.word)
                    || has("need needs needed", it.word) && !before.is_entity()
                    || has("could may might", it.word) && before.word != "we";
                if is_wanted && self.stance == Stance::Asserted { Stance::Wanted } else { return }
            }
        };
        self.stance = stance;
    }

    /// Takes in that a statement has ended.
    pub fn pass_statement(&mut self) {
        (self.follows_statement, self.is_named) = (true, false);
    }
}

/// What the words right after a statement say of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comment {
    /// "... is true", "... is given"
    Holds,
    /// "... is given", and no more: it may be given as the question.
    Given,
    /// "... is false"
    Fails,
    /// "... contradicts the context", which is said of the goal if it is false.
    Contradicts,
    /// "... is not stated", "... only if"
    Open,
}

/// The comment in the words between a statement and the next, and whether it starts with "which".
pub(super) fn comment(tokens: &[Token]) -> Option<(Comment, bool)> {
    let mut rest = tokens
        .iter()
        .skip_while(|it| {
            matches!(
                it.class,
                Class::Quote | Class::Close | Class::Comma | Class::Open | Class::Bar
            )
        })
        .peekable();
    let is_aside = rest.next_if(|it| it.class == Class::That).is_some();
    let first = **rest.peek()?;
    // "No doubt" and "not a seal" take nothing from the statement.
    let is_beside = |it: &Token| {
        it.is_known()
            || it.class == Class::Article && tokens.iter().any(Token::is_known)
            || has("doubt question wonder surprise less", it.word)
    };
    if matches!(first.class, Class::No | Class::Not) && rest.clone().nth(1).is_some_and(is_beside) {
        return None;
    }
    if has("if unless", first.word) && tokens[0].class != Class::Comma && !is_aside {
        return Some((Comment::Open, false));
    }
    let is_comment = first.is_finite()
        || has(
            "holds follows contradicts appears would must should not no false unknown",
            first.word,
        );
    let ends = |it: &&Token| {
        has("based according", it.word)
            || matches!(
                it.class,
                Class::Comma
                    | Class::So
                    | Class::Because
                    | Class::And
                    | Class::That
                    | Class::Colon
                    | Class::Bar
            )
    };
    let words: Vec<_> = rest.take_while(|it| is_comment && !ends(it)).map(|it| it.word).collect();
    let has_any = |list| words.iter().any(|it| has(list, it));
    let comment = match () {
        _ if words.starts_with(&["can", "be"])
            && has_any("inferred deduced derived concluded proved proven confirmed")
            && !has_any("by") =>
        {
            Comment::Holds
        }
        _ if words == ["is", "given"] => Comment::Given,
        _ if words.ends_with(&["is", "not", "true"]) => Comment::Fails,
        _ if has_any(
            "can question not no unknown uncertain unclear undetermined or neither needed required \
            doubtful dubious unlikely",
        ) =>
        {
            Comment::Open
        }
        _ if has_any("false incorrect wrong untrue contradicted") => Comment::Fails,
        _ if has_any("contradicts") => Comment::Contradicts,
        _ if has_any(
            "true given stated correct holds follows known fact provided valid confirmed supported satisfied met mentioned appears",
        ) =>
        {
            Comment::Holds
        }
        _ => return None,
    };
    Some((comment, is_aside))
}

/// How much of the reasoning so far is taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Retraction {
    LastSentence,
    Everything,
}

/// What a sentence takes back.
pub(crate) fn retraction(sentence: &str) -> Option<Retraction> {
    let lower = sentence.to_ascii_lowercase();
    let words: Vec<_> = lower
        .split(|it: char| !it.is_alphanumeric() && !"(_".contains(it))
        .filter(|it| !it.is_empty())
        .collect();
    // Other words before it may deny it, as in "without a mistake".
    let lead =
        words.iter().take_while(|it| has("let me us s i made will ll oh oops sorry wait", it));
    (0..=lead.count()).filter_map(|at| retraction_at(words[at..].iter().copied())).max()
}

pub(super) fn retraction_at<'w>(mut words: impl Iterator<Item = &'w str>) -> Option<Retraction> {
    let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or_default());
    match (first, second, third) {
        ("start" | "try" | "begin", "again" | "over" | "afresh", _) | ("from", "scratch", _) => {
            Some(Retraction::Everything)
        }
        ("wait" | "actually" | "hmm", "no", _)
        | ("no", "wait", _)
        | ("oops" | "correction" | "misread" | "retract", ..)
        | ("scratch" | "ignore" | "disregard", "that", _)
        | ("my" | "a", "mistake", _)
        | ("that" | "this" | "i", "is" | "s" | "was" | "are", "wrong" | "incorrect" | "mistaken") => {
            Some(Retraction::LastSentence)
        }
        ("that" | "this", "is" | "s" | "was", "not") => {
            has("right correct", words.next()?).then_some(Retraction::LastSentence)
        }
        _ => None,
    }
}
