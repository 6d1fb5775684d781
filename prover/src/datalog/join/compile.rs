//! Turns an order into steps that each map a batch of partial solutions to the next.
//!
//! A batch has a column for each variable that a later step needs, and no other.

use whycert_certs::datalog::{Atom, Function, Literal, Term, Test, Value, Variable};

use super::aggregate::Folding;
use super::lookup::{Access, Lookup, RowWaves};
use super::shortcuts::{self, Shortcuts};
use super::unpack::Unpacking;
use super::{Extent, Query, Scope, Waves};
use crate::datalog::body::{self, Bound};
use crate::datalog::storage::{EXACT_KEY, Growing, Index, Key, Table};

/// A body, ready to run.
pub struct Plan {
    pub(super) steps: Vec<Step>,
    pub(super) outputs: Vec<Operand>,
    /// The last batch's column of waves, if they are reported and some may matter.
    pub(super) waves: Option<u32>,
    /// The most solutions in a batch.
    pub(super) capacity: usize,
    /// The first step that may multiply solutions. Threads share out its rows.
    pub(super) first_loop: usize,
    /// The literals that a sum which is solved backwards may keep from meeting a missing value.
    pub(super) bypassed: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Column(u32),
    Value(Value),
}

pub(super) struct Step {
    pub action: Action,
    /// The columns of the batch that come first in the next. The action adds its own after them.
    pub kept: Vec<u32>,
    /// If the step forgets a variable, so that solutions may repeat: the next batch's newest column.
    pub deduplicate_by: Option<u32>,
    /// The next batch's column of waves.
    pub waves: Option<u32>,
    /// The earlier steps whose look-ups only need a witness to get past this one.
    pub settles: Vec<usize>,
}

pub(super) enum Action {
    Holds(Lookup),
    Lacks(Lookup),
    Test {
        position: u32,
        test: Test,
        operands: [Operand; 2],
    },
    Evaluate {
        position: u32,
        expression: Expression,
        arguments: Vec<Operand>,
        target: Target,
    },
    Unpack(Unpacking),
    /// Binds a variable to each member of a range.
    Enumerate {
        position: u32,
        arguments: Vec<Operand>,
    },
}

pub(super) enum Expression {
    /// Its one argument.
    Same,
    Function(Function),
    /// A function that finds an operand of the literal from its result.
    Inverse(Function),
    Aggregate(Box<Folding>),
    /// Its last argument, if the range of the others has that.
    Member,
    /// Only to find where it has no truth value.
    Test(Test),
}

/// What becomes of an expression's outcome.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Bind,
    Compare(Operand),
    /// There must be a value, but nothing uses it.
    Discard,
    /// The value must be missing. The new column says why.
    Missing,
}

pub(super) struct Compiler<'a> {
    pub scope: Scope<'a>,
    pub query: &'a Query<'a>,
    pub bound: Bound,
    /// The positions of the literals after the current one.
    pub later: &'a [u32],
    /// Whether the current step may be reached more than once.
    pub is_repeated: bool,
    /// The variable in each column of the current batch, and the other way round.
    columns: Vec<Variable>,
    column_of: Vec<u32>,
    /// For each variable, how many literals that are yet to come use it.
    uses: Vec<u32>,
}

impl Plan {
    /// If the query has `missing` literals, a last output numbers one of the runner's causes.
    pub fn new(scope: Scope, query: &Query, order: &[u32]) -> Plan {
        let mut compiler = Compiler {
            scope,
            query,
            bound: Bound::new(query.width + 2, query.inputs),
            later: order,
            is_repeated: !query.inputs.is_empty(),
            columns: query.inputs.to_vec(),
            column_of: vec![0; query.width + 2],
            uses: vec![0; query.width + 2],
        };
        let mut count_use = |variable: Variable| compiler.uses[variable as usize] += 1;
        order.iter().for_each(|&at| body::each_variable(&query.body[at as usize], &mut count_use));
        body::variables(query.outputs).for_each(count_use);
        compiler.number_columns();
        let (mut steps, mut widest) = (Vec::with_capacity(order.len()), 1);
        // By variable, and then for each step's columns: how many steps it takes to bind them.
        let (mut bound_by, mut newest) = (vec![None; query.width], Vec::new());
        query.inputs.iter().for_each(|&input| bound_by[input as usize] = Some(0));
        while let Some(&position) = compiler.later.split_off_first() {
            steps.push(compiler.step(position));
            widest = widest.max(compiler.columns.len());
            let own = compiler.columns.iter().filter(|&&it| (it as usize) < query.width);
            let counts = own.map(|&it| *bound_by[it as usize].get_or_insert(steps.len()));
            newest.push(counts.max().unwrap_or(0));
        }
        shortcuts::find_witnesses(query, order, &newest, &mut steps);
        // A growing head drops repeats about as fast as a duplicate filter does.
        if let (Some(last), Some(_)) = (steps.last_mut(), query.delta) {
            last.deduplicate_by = None;
        }
        let cause =
            (!query.missing.is_empty()).then_some(Term::Variable(compiler.cause_variable()));
        let outputs = query.outputs.iter().chain(&cause).map(|&it| compiler.operand(it)).collect();
        let first_loop = steps.iter().position(|it| matches!(it.action, Action::Holds(_)));
        let evaluated = steps.iter().filter_map(|step| match &step.action {
            Action::Evaluate {
                expression: Expression::Same | Expression::Function(Function::Record),
                ..
            } => None,
            Action::Evaluate { position, expression, .. } => {
                Some((*position, matches!(expression, Expression::Inverse(_))))
            }
            Action::Test { position, .. } | Action::Enumerate { position, .. } => {
                Some((*position, false))
            }
            _ => None,
        });
        let bypassed = evaluated.skip_while(|(_, is_inverse)| !is_inverse);
        Plan {
            bypassed: bypassed.map(|(position, _)| position).collect(),
            first_loop: first_loop.unwrap_or(0),
            capacity: ((1 << 20) / (widest * steps.len().max(1))).clamp(1, 1024),
            waves: compiler.wave_column(),
            steps,
            outputs,
        }
    }

    /// Asks the growing relations for the indexes that the plan reads. Unless `deferred`,
    /// they are brought up to date at once.
    pub fn request_indexes(&self, growing: &mut [Growing], deferred: bool) {
        for step in &self.steps {
            let (slot, key) = match &step.action {
                Action::Holds(Lookup { access: Access::Members(slot, view), .. }) => {
                    (*slot, Key::row(*view))
                }
                Action::Holds(Lookup { access: Access::Hashed(slot, _, key), .. }) => {
                    (*slot, Key::Columns(key))
                }
                _ => continue,
            };
            growing[slot].want(key);
            if !deferred {
                growing[slot].catch_up(false);
            }
        }
    }

    /// How many rows the outermost loop has at most, which limits the parts of a run.
    pub(super) fn outer_rows(&self, scope: Scope) -> usize {
        let Some(Step { action: Action::Holds(lookup), .. }) = self.steps.get(self.first_loop)
        else {
            return 1;
        };
        match &lookup.access {
            _ if lookup.once => 1,
            Access::Sorted(sorted) => sorted.list.count(),
            Access::Log(slot, view) | Access::Hashed(slot, view, _) => {
                scope.growing[*slot].rows(*view).count
            }
            Access::Members(..) => 1,
        }
    }
}

impl Compiler<'_> {
    /// Two variables of the plan's own: the latest wave so far, and the cause of a missing value.
    fn wave_variable(&self) -> Variable {
        self.query.width as Variable
    }

    fn cause_variable(&self) -> Variable {
        self.query.width as Variable + 1
    }

    fn wave_column(&self) -> Option<u32> {
        let variable = self.wave_variable();
        self.bound.has(Term::Variable(variable)).then(|| self.column_of[variable as usize])
    }

    fn number_columns(&mut self) {
        for (column, &variable) in (0..).zip(&self.columns) {
            self.column_of[variable as usize] = column;
        }
    }

    pub fn operand(&self, term: Term) -> Operand {
        match term {
            Term::Variable(variable) => Operand::Column(self.column_of[variable as usize]),
            Term::Value(value) => Operand::Value(value),
            Term::Any => unreachable!("only bound terms are operands"),
        }
    }

    fn is_needed(&self, variable: Variable) -> bool {
        variable >= self.wave_variable() || self.uses[variable as usize] > 0
    }

    fn step(&mut self, position: u32) -> Step {
        let literal = &self.query.body[position as usize];
        body::each_variable(literal, |variable| self.uses[variable as usize] -= 1);
        let mut new = Vec::new();
        let action = match literal {
            _ if !self.bound.suffices_for(literal) => {
                let (function, arguments, result) =
                    self.bound.inverse(literal).expect("the order gives each literal its inputs");
                self.evaluate(position, Expression::Inverse(function), &arguments, result, &mut new)
            }
            Literal::Holds(atom) => Action::Holds(self.lookup(position, atom, &mut new)),
            Literal::Lacks(atom) => Action::Lacks(self.lookup(position, atom, &mut new)),
            &Literal::Test(test, a, b) if self.query.missing.contains(&position) => {
                self.evaluate(position, Expression::Test(test), &[a, b], Term::Any, &mut new)
            }
            &Literal::Test(test, a, b) => {
                Action::Test { position, test, operands: [self.operand(a), self.operand(b)] }
            }
            &Literal::Equal(a, b) => {
                let (source, result) = if self.bound.has(a) { (a, b) } else { (b, a) };
                self.evaluate(position, Expression::Same, &[source], result, &mut new)
            }
            &Literal::Compute { function: Function::Record, ref arguments, result }
                if self.bound.has(result) =>
            {
                let operand = |term| self.bound.has(term).then(|| self.operand(term));
                Action::Unpack(Unpacking::new(
                    self.operand(result),
                    arguments,
                    operand,
                    |it| self.is_needed(it),
                    &mut new,
                ))
            }
            Literal::Compute { function: Function::Range, arguments, result } => {
                self.range(position, arguments, *result, &mut new)
            }
            Literal::Compute { function, arguments, result } => {
                let expression = Expression::Function(*function);
                self.evaluate(position, expression, arguments, *result, &mut new)
            }
            Literal::Aggregate(it) => {
                let folding = Box::new(Folding::new(self.scope, self.query.width, it));
                let inputs: Vec<Term> = it.inputs.iter().copied().map(Term::Variable).collect();
                self.evaluate(
                    position,
                    Expression::Aggregate(folding),
                    &inputs,
                    it.result,
                    &mut new,
                )
            }
        };
        if !self.query.missing.contains(&position) {
            self.bound.pass(literal);
        }
        // The plan's own variables can be bound anew, and then the old column goes.
        let stays = |variable: Variable| self.is_needed(variable) && !new.contains(&variable);
        let (kept, mut columns): (Vec<u32>, Vec<Variable>) =
            (0..).zip(self.columns.iter().copied()).filter(|&(_, it)| stays(it)).unzip();
        new.iter().for_each(|&variable| self.bound.add(variable));
        columns.extend(new);
        let mut forgets = false;
        body::each_variable(literal, |variable| forgets |= !self.is_needed(variable));
        let newest = columns.iter().rposition(|&variable| variable < self.wave_variable());
        let deduplicate_by =
            newest.or(columns.len().checked_sub(1)).filter(|_| forgets).map(|it| it as u32);
        self.columns = columns;
        self.number_columns();
        self.is_repeated |= matches!(action, Action::Holds(_));
        Step { action, kept, deduplicate_by, waves: self.wave_column(), settles: Vec::new() }
    }

    fn evaluate(
        &self,
        position: u32,
        expression: Expression,
        arguments: &[Term],
        result: Term,
        new: &mut Vec<Variable>,
    ) -> Action {
        let target = match result {
            _ if self.query.missing.contains(&position) => {
                new.push(self.cause_variable());
                Target::Missing
            }
            Term::Variable(variable) if !self.bound.has(result) && self.is_needed(variable) => {
                new.push(variable);
                Target::Bind
            }
            _ if self.bound.has(result) => Target::Compare(self.operand(result)),
            _ => Target::Discard,
        };
        let arguments = arguments.iter().map(|&term| self.operand(term)).collect();
        Action::Evaluate { position, expression, arguments, target }
    }

    fn range(
        &self,
        position: u32,
        arguments: &[Term],
        result: Term,
        new: &mut Vec<Variable>,
    ) -> Action {
        match self.evaluate(position, Expression::Function(Function::Range), arguments, result, new)
        {
            Action::Evaluate { arguments, target: Target::Bind, .. } => {
                Action::Enumerate { position, arguments }
            }
            Action::Evaluate { mut arguments, target: Target::Compare(member), .. } => {
                arguments.push(member);
                Action::Evaluate {
                    position,
                    expression: Expression::Member,
                    arguments,
                    target: Target::Discard,
                }
            }
            action => action,
        }
    }

    /// Whether the atom's columns that are not bound may hold anything, and nothing uses them.
    fn only_tests(&self, atom: &Atom) -> bool {
        atom.terms.iter().enumerate().all(|(column, &term)| match term {
            Term::Variable(variable) if !self.bound.has(term) => {
                !self.is_needed(variable) && !atom.terms[..column].contains(&term)
            }
            _ => true,
        })
    }

    fn lookup(&self, position: u32, atom: &Atom, new: &mut Vec<Variable>) -> Lookup {
        let arity = atom.terms.len();
        let key_columns: Vec<u32> = self.bound.columns(atom).collect();
        let key: Vec<_> =
            key_columns.iter().map(|&it| self.operand(atom.terms[it as usize])).collect();
        let is_positive = matches!(self.query.body[position as usize], Literal::Holds(_));
        let (mut waves, mut checks) = (RowWaves::Ignore, Vec::new());
        let mut shortcuts = Shortcuts::default();
        let (access, layout) = match self.scope.extent(self.query, position, atom) {
            Extent::Complete(table) => {
                shortcuts.least_wave = table.least_wave;
                match self.query.waves {
                    _ if !is_positive || table.last_wave == 0 => {}
                    Waves::Report(after) if table.last_wave > after => {
                        waves = RowWaves::Merge(self.wave_column());
                    }
                    Waves::Limit => waves = RowWaves::Limit,
                    _ => {}
                }
                // The rows' own order serves, unless each look-up would search for the least wave.
                let needs_index =
                    !table.has_index(&key_columns) || matches!(waves, RowWaves::Merge(_));
                if needs_index && (1..arity).contains(&key.len()) && self.only_tests(atom) {
                    (Access::Sorted(table.keys(&key_columns)), key_columns)
                } else if is_positive && self.is_repeated && !self.only_tests(atom) {
                    let layout;
                    (shortcuts, layout) = self.shortcuts(atom, &key_columns, &table, waves);
                    (Access::Sorted(table.arranged(&layout)), layout)
                } else {
                    (Access::Sorted(table.index(&key_columns)), Table::layout(arity, &key_columns))
                }
            }
            Extent::Growing(slot, view) if key.is_empty() => {
                (Access::Log(slot, view), Table::layout(arity, &[]))
            }
            Extent::Growing(slot, view) if key.len() == arity => {
                (Access::Members(slot, view), Table::layout(arity, &[]))
            }
            Extent::Growing(slot, view) => {
                if key.len() > EXACT_KEY {
                    checks = (0..).zip(key.iter().copied()).collect();
                }
                let layout = Index::layout(arity, &key_columns);
                (Access::Hashed(slot, view, key_columns), layout)
            }
        };
        if matches!(access, Access::Log(..) | Access::Hashed(..)) {
            shortcuts = self.growing_shortcuts(atom, &layout);
        }
        let term_at = |place: u32| atom.terms[layout[place as usize] as usize];
        let (mut binds, mut repeats) = (Vec::new(), Vec::new());
        for place in (0..layout.len() as u32).filter(|&place| !self.bound.has(term_at(place))) {
            let Term::Variable(variable) = term_at(place) else { continue };
            if let Some(earlier) = (0..place).find(|&it| term_at(it) == term_at(place)) {
                repeats.push((earlier, place));
            } else if self.is_needed(variable) {
                binds.push(place);
                new.push(variable);
            }
        }
        if matches!(waves, RowWaves::Merge(_)) {
            new.push(self.wave_variable());
        }
        let once = binds.is_empty();
        Lookup { access, arity: layout.len(), key, checks, repeats, binds, waves, once, shortcuts }
    }
}
