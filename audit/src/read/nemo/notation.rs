//! Nemo prints facts and rules in a notation that it does not read: a relation's IRI has no `< >`,
//! a name may have a `-`, and `a - (b - c)` loses its parentheses.

use whycert_syntax::Document;

/// The most ways to put the parentheses back that are tried for one rule, and the longest chain.
const MOST_READINGS: usize = 256;
const MOST_OPERATORS: usize = 6;

/// A sign, or an operand in each way that it can be read.
type Readings = Vec<String>;

/// A printed fact, as a goal is written.
pub fn fact(document: &Document, printed: &str) -> String {
    words(document, printed).join(" ")
}

/// The rules that Nemo prints like this.
pub fn rules(document: &Document, printed: &str) -> Readings {
    let (mut outer, mut items) = (Vec::new(), Vec::<Readings>::new());
    for word in words(document, printed) {
        if word.ends_with('(') {
            outer.push((std::mem::take(&mut items), word));
        } else if let Some((before, opening)) = outer.pop_if(|_| word == ")") {
            let inside = sequence(&std::mem::replace(&mut items, before));
            items.push(inside.iter().map(|it| format!("{opening}{it})")).collect());
        } else {
            items.push(vec![word]);
        }
    }
    if outer.is_empty() { sequence(&items) } else { Vec::new() }
}

/// With each name between `<` and `>`, and each `(` joined to the word before it.
fn words(document: &Document, mut text: &str) -> Vec<String> {
    let is_relation =
        |name| matches!(document, Document::Datalog(it) if it.relation(name).is_some());
    let (mut words, mut depth) = (Vec::new(), 0_usize);
    loop {
        text = text.trim_start();
        let Some(word) = text.get(..word_length(text)).filter(|it| !it.is_empty()) else {
            return words;
        };
        text = &text[word.len()..];
        let (sign, name) = word.split_at(usize::from(word.starts_with('~')));
        let is_name =
            word.starts_with(|c: char| c.is_ascii_alphabetic()) && !word.contains([':', '(']);
        words.push(match name.strip_suffix('(') {
            Some(name) if depth == 0 && is_relation(name) => format!("{sign}<{name}>("),
            _ if is_name => format!("<{word}>"),
            _ => word.into(),
        });
        depth = (depth + usize::from(word.ends_with('('))).saturating_sub(usize::from(word == ")"));
    }
}

fn word_length(text: &str) -> usize {
    let (mut closing, mut is_escaped) = (None, false);
    for (at, c) in text.char_indices() {
        match (closing, c) {
            (Some('"'), _) if is_escaped || c == '\\' => is_escaped = !is_escaped,
            (Some(_), _) => closing = closing.filter(|&it| it != c),
            (_, '"') => closing = Some('"'),
            (_, '<') if !text[at + 1..].starts_with([' ', '=']) => closing = Some('>'),
            (_, '(') => return at + 1,
            (_, ')' | ',' | ' ') => return at.max(1),
            _ => {}
        }
    }
    text.len()
}

fn is_any(item: &Readings, signs: &[&str]) -> bool {
    matches!(&item[..], [only] if signs.contains(&&**only))
}

/// Terms or literals, with the signs between them.
fn sequence(items: &[Readings]) -> Readings {
    let separates =
        |item: &Readings| is_any(item, &[",", ":-", ".", "=", "!=", "<", "<=", ">", ">="]);
    let parts = items.chunk_by(|a, b| !separates(a) && !separates(b));
    parts.map(chain).reduce(|so_far, next| product(&so_far, &next)).unwrap_or(vec![String::new()])
}

/// Operands with operators between them. Any of the loosest may be the outermost.
fn chain(items: &[Readings]) -> Readings {
    let among =
        |signs| Vec::from_iter((1..items.len() - 1).rev().filter(|&at| is_any(&items[at], signs)));
    let loosest = [among(&["+", "-"]), among(&["*", "/"])].into_iter().find(|it| !it.is_empty());
    let Some(loosest) = loosest.filter(|_| items.len() <= 2 * MOST_OPERATORS + 1) else {
        return items[1..].iter().fold(items[0].clone(), |so_far, next| product(&so_far, next));
    };
    let split =
        |at: usize| product(&product(&chain(&items[..at]), &items[at]), &chain(&items[at + 1..]));
    loosest.into_iter().flat_map(split).take(MOST_READINGS).map(|it| format!("({it})")).collect()
}

fn product(left: &Readings, right: &Readings) -> Readings {
    let pairs =
        left.iter().flat_map(|left| right.iter().map(move |right| format!("{left} {right}")));
    pairs.take(MOST_READINGS).collect()
}
