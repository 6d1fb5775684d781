//! The bracket structure of OWL functional syntax.

/// A word, or a word with arguments. The word of a bare bracket is empty.
#[derive(Debug, Default)]
pub struct Sexpr {
    /// What comes before the bracket.
    pub word: String,
    /// What is inside it.
    pub arguments: Vec<Sexpr>,
}

/// Reads a text without comments whose words hold no space or bracket.
pub fn parse(text: &str) -> Option<Vec<Sexpr>> {
    let mut open = vec![Sexpr::default()];
    for token in text.replace('(', "( ").replace(')', " ) ").split_whitespace() {
        if let Some(word) = token.strip_suffix('(') {
            open.push(Sexpr { word: word.into(), arguments: Vec::new() });
        } else {
            let word = || Some(Sexpr { word: token.into(), arguments: Vec::new() });
            let whole = if token == ")" { open.pop() } else { word() }?;
            open.last_mut()?.arguments.push(whole);
        }
    }
    open.pop().filter(|_| open.is_empty()).map(|root| root.arguments)
}
