//! What each sentence of a chain of thought was read as, for `--show-reading`.

use std::ops::Range;

use super::discourse::{self, Listener, Remark, Role, Standing};
use super::{NameId, Names, Statement};
use crate::Reading;
use crate::score::Chain;

/// Reads a text to a listener. Returns a chain with just the counts of the sentences that were not
/// read and, if `is_shown`, the reading of every sentence.
pub(crate) fn read(
    text: &str,
    names: &mut Names,
    listener: &mut impl Listener,
    is_shown: bool,
) -> Chain {
    let mut transcript = Transcript { listener, said: is_shown.then(Vec::new) };
    let (unread, unchecked) = discourse::read(text, names, &mut transcript);
    let chain = Chain { unread: unread.len() as u32, unchecked, ..Chain::default() };
    let Some(mut said) = transcript.said else { return chain };
    said.extend(unread.into_iter().map(|span| (span, None)));
    said.sort_by_key(|it| it.0.start);
    let reading = said.into_iter().map(|(span, read)| Reading { text: text[span].into(), read });
    Chain { reading: reading.collect(), ..chain }
}

struct Transcript<'l, L> {
    listener: &'l mut L,
    /// Each sentence with its formula, if the reading is to be shown.
    said: Option<Vec<(Range<usize>, Option<String>)>>,
}

impl<L: Listener> Listener for Transcript<'_, L> {
    fn goal(&self) -> &Statement {
        self.listener.goal()
    }

    fn standing(&self, statement: &Statement) -> Standing {
        self.listener.standing(statement)
    }

    fn relates(&self, predicates: [NameId; 2]) -> bool {
        self.listener.relates(predicates)
    }

    fn state(&mut self, statement: &Statement, role: Role, names: &Names) {
        if let Some(said) = &mut self.said {
            said.push((role.span.clone(), Some(statement.formula(names))));
        }
        self.listener.state(statement, role, names);
    }

    fn remark(&mut self, remark: Remark, span: Range<usize>, names: &Names) {
        if let (Some(said), Remark::Mention(it) | Remark::Suppose(it)) = (&mut self.said, &remark) {
            said.push((span.clone(), Some(format!("? {}", Statement::fact(*it).formula(names)))));
        }
        self.listener.remark(remark, span, names);
    }
}
