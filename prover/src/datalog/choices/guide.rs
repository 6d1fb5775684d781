//! What the caller knows about a program's choices, functors and large relations.

use std::fmt::Debug;
use std::sync::Arc;

use whycert_certs::datalog::{Constant, Functor, RelationId, Rows, Value};

/// Steers the prover to one outcome. Whatever it says, the outcome is an allowed one.
#[derive(Clone, Debug, Default)]
pub struct Guide {
    /// The program's constants, in the order in which `ord` is to number them.
    pub order: Vec<Value>,
    /// By axiom: its place in the source. Earlier clauses choose first.
    pub numbers: Vec<u32>,
    /// Rows that the outcome should have, since another engine's has them.
    pub shown: Vec<(RelationId, Rows)>,
    /// The constants of those rows that the program lacks. They continue its table.
    pub constants: Vec<Constant>,
    /// The relations that the program's author does not want whole, as they may be huge.
    pub on_demand: Vec<RelationId>,
    /// Where the user-defined functors are.
    pub functors: Option<Arc<dyn Functors>>,
}

/// Implementations of user-defined functors.
pub trait Functors: Debug + Send + Sync {
    /// Why the functor cannot be called, if it cannot.
    fn obstacle(&self, functor: &Functor) -> Option<String>;

    /// Its value, or why it has none. The arguments are of its types, and a word has so many bits.
    fn call(
        &self,
        functor: &Functor,
        arguments: &[Constant],
        bits: u32,
    ) -> Result<Constant, String>;
}

impl Guide {
    /// Why the functor cannot be called, as a sentence that names it.
    pub fn obstacle(&self, functor: &Functor) -> Option<String> {
        let cause = match &self.functors {
            _ if functor.is_stateful => {
                "it is `stateful`, and so needs Soufflé's own tables".into()
            }
            Some(functors) => functors.obstacle(functor)?,
            None => "no library is named; pass -l NAME, and -L DIR for its folder".into(),
        };
        Some(format!("the functor `@{}` cannot be called: {cause}", functor.name))
    }
}
