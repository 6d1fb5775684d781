//! Evidence about programs with choices that is right but for what was chosen.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use fastrand::Rng;
use whycert_certs::datalog::{Constant, Functor, Primitive, Program, Purpose};
use whycert_certs::{Evidence, Questions, Theory};
use whycert_prover::datalog::{Functors, Guide};
use whycert_prover::{self as prover, Budget, Error, Proof};

use super::informed::set_rows;

/// Gives any of these numbers, whatever the program allows.
#[derive(Debug)]
struct Arbitrary(u64, &'static [i64]);

impl Functors for Arbitrary {
    fn obstacle(&self, _: &Functor) -> Option<String> {
        None
    }

    fn call(&self, _: &Functor, arguments: &[Constant], _: u32) -> Result<Constant, String> {
        let mut hasher = DefaultHasher::new();
        (self.0, arguments).hash(&mut hasher);
        Ok(Constant::Number(self.1[hasher.finish() as usize % self.1.len()]))
    }
}

/// What the prover finds about the goals, or else the model, if each choice is any of `numbers`.
pub fn choose_freely(
    program: &Program,
    questions: &Questions,
    numbers: &'static [i64],
    budget: &Budget,
    rng: &mut Rng,
) -> Result<Proof, Error> {
    let mut lax = program.clone();
    let (name, result) = (String::new(), Primitive::Number);
    let functor = Functor { name, parameters: Vec::new(), result, is_stateful: false };
    lax.choices.iter_mut().for_each(|it| it.purpose = Purpose::Functor(functor.clone()));
    let guide =
        Guide { functors: Some(Arc::new(Arbitrary(rng.u64(..), numbers))), ..Guide::default() };
    let budget = Budget { guide: Arc::new(guide), ..budget.clone() };
    if questions.texts().is_empty() {
        prover::datalog::model(&lax, &budget)
    } else {
        prover::prove(&Theory::Datalog(lax), questions, &budget)
    }
}

/// Strikes out the facts that show a choice to be forbidden, and perhaps the demands for them.
pub fn hide_faults(evidence: &mut Evidence, program: &Program, rng: &mut Rng) -> Option<()> {
    let Evidence::Datalog(evidence) = evidence else { return None };
    let (model, uncovers) = (evidence.model.as_mut()?, rng.bool());
    for fault in program.choices.iter().filter_map(|it| it.fault) {
        set_rows(model.relations.get_mut(fault.index())?, &[]);
        model.demands.retain(|it| !uncovers || it.relation != fault);
    }
    Some(())
}
