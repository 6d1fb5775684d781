//! All the words and signs that may stand around statements. None of them negates, quantifies or
//! compares, so no sequence of them can deny a statement. Any other is not read.

/// A conclusion follows these.
pub(super) const FORWARD: &str = "therefore so thus hence then consequently gives yields implies \
    entail entails \
    conclude derive infer obtain get have → ⇒ ⊢ ⊨ ∴ ⟹";
/// Premises follow these.
pub(super) const BACKWARD: &str =
    "from by because since as using via with applying apply combining due based ← ⊣ ∵";
pub(super) const GIVEN: &str = "given fact facts asserted premise axiom assumption assume assumed \
    hypothesis input told edb stated";
/// Said of a statement, these too mean that the theory states it.
pub(super) const SOURCES: &str = "database program ontology theory base initial contains listed \
    appears explicitly provided states says";
/// Beside a word for what is given, these say where. Anywhere else they are not read.
pub(super) const PLACES: &str = "source problem task context prompt knowledge";
/// Besides signs, citations and the words for what is given, only these may join two conclusions.
pub(super) const JOINING: &str = "and but also a an the is are in both holds hold true that we know \
    rule rules axioms clause step steps";
/// These too may stand before or after a list of conclusions.
pub(super) const OF_CONCLUSIONS: &str = "add added again answer be can conclusion deduce deduced \
    derivable derived directly established fact facts final finally find first follow following follows \
    further furthermore i immediately indeed inferred it likewise modus moreover new next note now \
    observe obtained ponens proved proven result second see shown shows similarly this to transitivity us";
pub(super) const GOAL: &str = "goal prove show claim query question";
const FILLER: &str = "and we the it is to of on in also step steps line lines rule rules axioms \
    clause transitivity follows holds conclusion finally know note see recall";
/// A line with no statement may have these alone.
const TITLES: &str = "a an and answer apply applying axioms by conclusion derivation derivations \
    derived done explanation fact facts final finally first following follows given goal here \
    justification let my next now of our premises proof qed reason reasoning result rule rules s \
    see so solution start statement statements step steps summary the then therefore thus true us \
    using why";
const BESIDE_STATEMENTS: &str = "above according add added again allows already among another \
    applied applies are at be been before begin being below body both can \
    chain chaining check clauses clearly combine combined completes concluded condition \
    conditions confirmed confirms consequence consider deduce deduced defined \
    definition derivable derives deriving desired determine direct directly does earlier easily \
    entailed established establishes exactly exists find follow for \
    found further furthermore give giving has head hold i if immediately implied imply indeed \
    inference inferred instance instantiating into its just knowing known last leads lets \
    like likewise logically look match matches matching me means met model modus moreover \
    must need needed needs new observe obtained obviously ok okay ponens present \
    previous previously produced produces provable proved proven proves reach \
    reached relevant required requires satisfied satisfies say second shown shows similarly \
    simply starting state subclass substituting substitution subsumption succeeds \
    successfully such tells that there these third this those through together transitive \
    turn unifying use used uses want wanted was were what when where which will would yes \
    yielding";
const SIGNS: &str = ".,;:()[]{}'\"‘’“”*#|&+-–—…•·!✓✔✅∎□■\u{fe0f}";
const AROUND_LISTS: &str = "a all an and answer applying are axiom axioms clause clauses closure \
    complete consequences correct derive derived entail entailed entails fact facts final first \
    follow following follows from get given gives goal have helps here hope i inferred is \
    justification justifications likeliest likely list minimal most my new of one ranking repair \
    repairs round rule rules s set sets so statement statements step subsumptions text that the \
    therefore these this thus to together until we what";

/// Whether a list of words, with a space between each two, has this one.
#[inline]
pub fn has(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&it| it == b' ').any(|it| it == word.as_bytes())
}

/// Whether a word in lower case joins statements, and so is no name in one.
pub(super) fn is_connective(word: &str) -> bool {
    [FORWARD, BACKWARD, GIVEN, GOAL, FILLER].iter().any(|list| has(list, word))
}

/// Whether a word in lower case, or a sign, is one of those that assert nothing.
pub fn is_neutral(word: &str) -> bool {
    is_connective(word) || is_title(word) || has(SOURCES, word) || has(BESIDE_STATEMENTS, word)
}

/// Whether a word in lower case, or a sign, may stand around the entries of a list.
pub fn is_listing(word: &str) -> bool {
    is_sign(word) || has(AROUND_LISTS, word)
}

/// The first of some words in lower case that counts or picks out the entries of a set, as in "all
/// rules" or "one axiom". That is not checked. Said of the set itself, it is harmless.
pub fn quantifier(words: &[String]) -> Option<&String> {
    let is_of_entries = |&at: &usize| {
        let mut rest =
            words[at + 1..].iter().filter(|it| !has("of the minimal", it) && !is_sign(it));
        let noun = rest.next();
        // As in "all axiom sets".
        let noun = rest
            .next()
            .filter(|it| noun.is_some_and(|it| it == "axiom") && has("set sets", it))
            .or(noun);
        let is_most = words[at] == "most" && words.get(at + 1).is_none_or(|it| it != "likely");
        (has("all first", &words[at]) || is_most || words[at] == "one" && noun.is_some())
            && !noun
                .is_some_and(|it| has("justification repair set answer", it.trim_end_matches('s')))
    };
    (0..words.len()).find(is_of_entries).map(|at| &words[at])
}

pub(super) fn is_title(word: &str) -> bool {
    is_sign(word) || has(TITLES, word)
}

pub(super) fn is_sign(word: &str) -> bool {
    word.chars().all(|it| SIGNS.contains(it))
}
