//! New tasks with certified answers.
//!
//! `puzzle` makes up a theory, `notation` writes it out, and `sample` draws goals from a user's own.
//! `policies` tries to earn a reward on the tasks with no search.

mod notation;
mod policies;
mod prompt;
mod puzzle;
mod sample;

use std::ops::RangeInclusive;

use fastrand::Rng;
use rayon::prelude::*;

use crate::score::Support;
use crate::ungraded::Result;
use crate::{Grader, Kind, Outcome, Task, lists};
pub(crate) use prompt::blanked;
use prompt::prompt;
use puzzle::Puzzle;

/// The most tasks of one call.
const MAX_COUNT: usize = 1_000_000;
/// The most premises of all the routes to one conclusion, and the most distractors.
const MAX_SIZE: u64 = 500;

/// What a made-up theory is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Notation {
    /// Controlled English, in an open world.
    #[default]
    English,
    /// A program in the classic dialect.
    Datalog,
    /// An ontology in functional syntax.
    Owl,
}

/// What to generate. The same recipe gives the same tasks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// Where the random choices start.
    pub seed: u64,
    /// The number of tasks.
    pub count: usize,
    /// What they ask.
    pub kind: Kind,
    /// What made-up theories are written in.
    pub notation: Notation,
    /// The least depths of their proofs.
    pub depth: RangeInclusive<u32>,
    /// The premises of each made-up rule.
    pub width: u32,
    /// The made-up rules that are in no proof of the goal.
    pub distractors: u32,
    /// The look-alike routes beside each one that matters. By default, enough that a guess
    /// earns little on the kind of task.
    pub decoys: Option<u32>,
    /// How many justifications a goal has. By default one, or for a user's theory any number.
    pub justifications: Option<u32>,
    /// A third of the made-up tasks are unknown.
    pub unknown: bool,
}

impl Default for Recipe {
    fn default() -> Recipe {
        Recipe {
            seed: 0,
            count: 100,
            kind: Kind::Entailed,
            notation: Notation::English,
            depth: 1..=5,
            width: 1,
            distractors: 4,
            decoys: None,
            justifications: None,
            unknown: false,
        }
    }
}

impl Recipe {
    fn routes(&self) -> u32 {
        self.justifications.unwrap_or(1)
    }

    /// The premises of all the routes to the goal.
    fn size(&self) -> u64 {
        let factors = [*self.depth.end(), self.width, self.routes()];
        factors.iter().fold(1, |all, &it| all.saturating_mul(it.into()))
    }

    fn decoys(&self) -> u32 {
        let wanted = match self.kind {
            Kind::Entailed => 4,
            Kind::Proof | Kind::Justification | Kind::Justifications | Kind::Repair => 5,
            Kind::Rank => 8,
            Kind::Closure => 9,
        };
        self.decoys.unwrap_or(wanted.min(self.most_decoys()))
    }

    fn most_decoys(&self) -> u32 {
        (MAX_SIZE / self.size().max(5)) as u32
    }

    /// The number of tasks that look alike.
    fn twins(&self) -> usize {
        if self.kind == Kind::Entailed { 2 + usize::from(self.unknown) } else { 1 }
    }

    fn check(&self, is_made_up: bool) -> Result<()> {
        let why = match () {
            _ if self.count == 0 || self.count > MAX_COUNT => {
                "the count must be from 1 to 1,000,000"
            }
            _ if self.depth.is_empty() => "the range of depths is empty",
            _ if self.width == 0 || self.routes() == 0 => {
                "the width and the justifications must be at least 1"
            }
            _ if !is_made_up => return Ok(()),
            _ if self.width > 20 => "the width must be at most 20",
            _ if self.size() > MAX_SIZE => {
                "depth times width times justifications must be at most 500"
            }
            _ if self.decoys() > self.most_decoys() => {
                "there must be at most 100 decoys, and at most 500 over depth times width times justifications"
            }
            _ if u64::from(self.distractors) > MAX_SIZE => "there must be at most 500 distractors",
            _ if *self.depth.start() == 0 && self.routes() > 1 => {
                "a goal of depth 0 has one justification"
            }
            _ if self.unknown && self.kind != Kind::Entailed => {
                "only a task of the kind `entailed` can be unknown"
            }
            _ => return Ok(()),
        };
        Err(Outcome::BadTask.because(why))
    }

    /// Names the tasks once they are in random order, so that neither says anything.
    fn shuffle(&self, families: Vec<Vec<Task>>, rng: &mut Rng) -> Vec<Task> {
        let mut tasks = Vec::with_capacity(self.count);
        for (number, family) in families.into_iter().enumerate() {
            let twins = (family.len() > 1).then(|| format!("{}-twins-{number}", self.seed));
            tasks.extend(family.into_iter().map(|task| Task { twins: twins.clone(), ..task }));
        }
        tasks.truncate(self.count);
        rng.shuffle(&mut tasks);
        tasks
            .iter_mut()
            .zip(0..)
            .for_each(|(task, number)| task.id = format!("{}-{number}", self.seed));
        tasks
    }
}

impl Grader {
    /// Makes up tasks, on rayon's current pool. Each labelled one has a twin of each other label
    /// with the same words in the same places, but for which of its subjects the facts are about.
    pub fn generate(&self, recipe: &Recipe) -> Result<Vec<Task>> {
        recipe.check(true)?;
        let mut rng = Rng::with_seed(recipe.seed);
        let seeds = recipe.depth.clone().cycle().map(|depth| (depth, rng.u64(..)));
        let seeds: Vec<_> = seeds.take(recipe.count.div_ceil(recipe.twins())).collect();
        let family = |(depth, seed)| {
            let mut rng = Rng::with_seed(seed);
            let puzzle = Puzzle::new(recipe, depth, &mut rng);
            let first = if recipe.twins() > 1 { rng.usize(..recipe.twins()) } else { 0 };
            let sides = (0..recipe.twins()).map(|it| (first + it) % recipe.twins());
            sides.map(|side| self.certify(notation::task(&puzzle, side, recipe))).collect()
        };
        Ok(recipe.shuffle(seeds.into_par_iter().map(family).collect::<Result<_>>()?, &mut rng))
    }

    /// Fills in the gold fields, and checks the gold proof.
    fn certify(&self, mut task: Task) -> Result<Task> {
        let settings = &self.settings;
        let (decision, solution) = self.with_problem(&task, |problem| {
            let decision = (task.kind != Kind::Closure)
                .then(|| problem.decide(task.proof.as_deref(), settings));
            Ok((
                decision.transpose()?.unwrap_or_default(),
                lists::solution(task.kind, &task.goal, problem, settings)?,
            ))
        })?;
        if decision
            .chain
            .is_some_and(|it| !matches!(it.support, Support::Proof | Support::Refutation))
        {
            return Err(Outcome::InternalError
                .because("a generated proof is not valid; please report this"));
        }
        task.answer = decision.label.filter(|_| task.kind == Kind::Entailed);
        (task.depth, task.solution) = (decision.depth, solution);
        task.prompt = Some(prompt(&task));
        Ok(task)
    }
}
