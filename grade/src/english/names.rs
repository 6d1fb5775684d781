//! The words of a theory, so numbered that a plural and its singular are one.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tokens::{Class, Token};

/// A position in [`Names`], in the order of first use.
pub(crate) type NameId = u32;

/// What a name is for. One word may be a name of several sorts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Entity,
    Attribute,
    Verb,
}

impl Sort {
    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// The stem of each word in a task's names, with a bit for each of their sorts.
pub(super) struct Vocabulary(FxHashMap<String, u8>);

impl Vocabulary {
    pub fn look_up(&self, tokens: &mut [Token]) {
        let mut stem = String::new();
        let mut sorts = |word: &str| {
            stem.clear();
            push_stem(&mut stem, word);
            self.0.get(&stem).copied().unwrap_or(0)
        };
        for at in 0..tokens.len() {
            let word = tokens[at].word;
            if !matches!(tokens[at].class, Class::Content | Class::Number) {
                continue;
            }
            tokens[at].sorts = sorts(word);
            // In "Pip is seen by Bo" the participle stands for its verb.
            let mut before = tokens[..at].iter().rev().filter(|it| it.class != Class::Not);
            let is_passive = tokens.get(at + 1).is_some_and(|it| it.word == "by")
                && before.next().is_some_and(|it| it.class == Class::Is)
                && before.next().is_some_and(Token::is_entity);
            let mut verbs =
                ["d", "ed", "n", "en"].into_iter().filter_map(|it| word.strip_suffix(it));
            if is_passive && let Some(verb) = verbs.find(|it| sorts(it) & Sort::Verb.bit() != 0) {
                (tokens[at].word, tokens[at].sorts) = (verb, Sort::Verb.bit());
            }
        }
    }
}

pub(crate) struct Names {
    /// "Kind animals" means all that is kind, as "kind things" does.
    pub animals_are_things: bool,
    /// For each name: its stem, then its first spelling.
    text: String,
    names: Vec<Name>,
    table: HashTable<NameId>,
}

struct Name {
    sort: Sort,
    stem: Range<usize>,
    end: usize,
}

impl Names {
    pub fn new() -> Names {
        let (text, names) = (String::with_capacity(512), Vec::with_capacity(48));
        Names { animals_are_things: false, text, names, table: HashTable::with_capacity(48) }
    }

    /// The next new name gets this id.
    pub fn count(&self) -> NameId {
        self.names.len() as NameId
    }

    /// The name of these lower-case words. A verb inflects its first word, and a noun its last.
    pub fn id<'w>(&mut self, sort: Sort, words: impl Iterator<Item = &'w str> + Clone) -> NameId {
        let start = self.text.len();
        let mut rest = words.clone().enumerate().peekable();
        while let Some((position, word)) = rest.next() {
            let is_last = rest.peek().is_none();
            match sort {
                Sort::Attribute if is_last => push_stem(&mut self.text, word),
                Sort::Verb if position == 0 => push_stem(&mut self.text, word),
                _ => self.text.push_str(word),
            }
            self.text.push(' ');
        }
        let Names { text, names, table, .. } = self;
        let key = |&id: &NameId| (names[id as usize].sort, &text[names[id as usize].stem.clone()]);
        let hash = FxBuildHasher.hash_one(&text[start..]);
        if let Some(&id) = table.find(hash, |id| key(id) == (sort, &text[start..])) {
            text.truncate(start);
            return id;
        }
        let (id, stem) = (names.len() as NameId, start..text.len());
        table.insert_unique(hash, id, |id| FxBuildHasher.hash_one(key(id).1));
        words.for_each(|word| text.extend([word, " "]));
        names.push(Name { sort, stem, end: text.len() });
        id
    }

    /// The words of the first names.
    pub(super) fn vocabulary(&self, count: NameId) -> Vocabulary {
        let mut words = FxHashMap::with_capacity_and_hasher(count as usize, FxBuildHasher);
        let animal = self.animals_are_things.then_some((Sort::Attribute, "animal"));
        let own = (0..count).map(|id| (self.names[id as usize].sort, self.spelling(id)));
        for (sort, name) in own.chain(animal) {
            // The attribute "flying" is also written "can fly".
            for word in name.split(' ').chain(name.strip_suffix("ing").filter(|it| it.len() > 2)) {
                let mut stem = String::new();
                push_stem(&mut stem, word);
                *words.entry(stem).or_default() |= sort.bit();
            }
        }
        Vocabulary(words)
    }

    pub fn is_verb(&self, id: NameId) -> bool {
        self.names[id as usize].sort == Sort::Verb
    }

    /// The name as it was first written, in lower case.
    pub fn spelling(&self, id: NameId) -> &str {
        let name = &self.names[id as usize];
        self.text[name.stem.end..name.end].trim_end()
    }
}

/// The same letters for both numbers of a noun or verb: "rose" and "roses" give "ros".
fn push_stem(out: &mut String, word: &str) {
    let word = match word {
        "has" => "have",
        "mice" => "mouse",
        "geese" => "goose",
        "men" => "man",
        "women" => "woman",
        "children" => "child",
        "wolves" => "wolf",
        regular => regular,
    };
    let word = match word.as_bytes() {
        // Models cut PrOntoQA's "-puses" in the wrong place, and that is no noun of the theory.
        [.., b'p', b'u', b's', b'e'] => return out.push_str(word),
        [.., b's' | b'u' | b'i', b's'] => word,
        [_, .., b's'] => &word[..word.len() - 1],
        _ => word,
    };
    match word.as_bytes() {
        [_, _, .., b'i', b'e'] => out.extend([&word[..word.len() - 2], "y"]),
        [.., b's' | b'x' | b'z' | b'o', b'e'] | [.., b'c' | b's', b'h', b'e'] => {
            out.push_str(&word[..word.len() - 1]);
        }
        _ => out.push_str(word),
    }
}

#[cfg(test)]
mod tests {
    use super::{Names, Sort};

    #[test]
    fn both_numbers_of_a_word_are_one_name_and_other_words_are_not() {
        let pairs = "blorpus blorpuses,rose roses,moss mosses,tabby tabbies,sheep sheep,fish fishes,\
                     mouse mice,glimpee glimpees,cookie cookies,plan plans,plane planes,tie ties";
        let mut names = Names::new();
        for (expected, pair) in (0..).zip(pairs.split(',')) {
            for word in pair.split(' ').rev() {
                assert_eq!(names.id(Sort::Attribute, [word].into_iter()), expected, "{word}");
            }
        }
    }
}
