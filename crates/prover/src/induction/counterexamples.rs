//! The search for values on which a claim about a program is false.
//! It takes turns at narrowing by size, random narrowing, and random testing.

use super::evaluation::{Domain, ELEMENTS, Evaluator, Narrowing, Query, Step, World, pass_tests};
use super::hints::SharedHints;
use super::program::{MAX_FORMULA, Program, without_universals};
use crate::engines::{Counters, Engine, Progress};
use crate::prepare::recursive_datatypes;
use crate::terms::values::Samples;
use indexmap::IndexSet;
use mep_base::deep;
use mep_base::race::lock;
use mep_kernel::check::{ModelRejection, Valuation, check_interpretation};
use mep_kernel::logic::{
    Args, FreeVariables, Interpretation, Number, Problem, Role, Sort, Symbol, Term, TermMap, Terms,
    Value,
};
use std::sync::Arc;

const FUEL: u64 = 400_000;
const TURN: u64 = 30_000;
/// With other axioms than definitions, a counterexample can hardly be checked, and is not worth more.
const WORK_FOR_A_HINT: u64 = 5_000_000;
/// How much of the work goes to narrowing by size, to random narrowing, and to random tests.
const SHARES: [u64; 3] = [5, 4, 1];
/// Some claims fail only on one large input, such as the colouring of a graph.
const RANDOM_BOUNDS: [u32; 6] = [8, 250, 12, 24, 16, 60];
const SHRINKING_WORK: u64 = 3_000_000;
const MAX_REJECTIONS: u32 = 20;

/// What an input of the query stands for.
enum Input {
    Variable(u32),
    Constant(Symbol),
}

pub struct CounterexampleSearch {
    problem: Arc<Problem>,
    program: Program,
    denials: Vec<usize>,
    /// The other assumptions that are no definitions.
    axioms: Vec<Term>,
    /// That not all the denials hold.
    query: Query,
    inputs: Vec<Input>,
    evaluator: Evaluator,
    by_size: Option<(Narrowing, u32)>,
    /// With the steps that are left to it.
    at_random: Option<(Narrowing, u32)>,
    random_runs: u32,
    /// The work that each method has had.
    spent: [u64; 3],
    turns: u32,
    rejections: u32,
    hints: SharedHints,
}

impl CounterexampleSearch {
    /// None if there is no program, or no claim.
    pub fn new(problem: Arc<Problem>, hints: SharedHints) -> Option<Self> {
        let mut program = Program::new(&problem);
        let denials = program.denials(&problem);
        let constant = |&it: &Term| Input::Constant(problem.terms.head(it));
        let mut inputs = Vec::from_iter(denials.constants.iter().map(constant));
        let mut claims = Vec::new();
        for &index in &denials.statements {
            let statement = &problem.statements[index];
            if problem.terms.size(statement.formula) > MAX_FORMULA && !statement.formula.is_ground()
            {
                return None;
            }
            let claim = match statement.role {
                Role::Conjecture => statement.formula,
                _ => program.terms.not(statement.formula),
            };
            claims.push(opened(
                &mut program.terms,
                claim,
                &denials.constants,
                &mut inputs,
            ));
        }
        let mut axioms = Vec::new();
        for (index, statement) in problem.statements.iter().enumerate() {
            let is_used =
                program.definitions.contains(&index) || denials.statements.contains(&index);
            if !is_used && statement.role != Role::Obligation {
                axioms
                    .push(FreeVariables::default().closure(&mut program.terms, statement.formula));
            }
        }
        // The SMT engine and the finder of finite models need no help with these.
        let is_finite =
            !problem.signature.has_theories() && recursive_datatypes(&problem).is_empty();
        let is_for_others =
            is_finite || program.definitions.is_empty() && problem.datatypes.is_empty();
        let formula = program.terms.junction(Symbol::OR, &claims);
        let mut query = Query::new(&problem.signature, &program.terms, formula);
        query.sorts.resize(inputs.len(), Sort::INDIVIDUAL);
        (!is_for_others).then(|| Self {
            evaluator: Evaluator::new(&problem, &program),
            by_size: Some((Narrowing::new(&query, 0, false), 0)),
            denials: denials.statements,
            problem,
            program,
            axioms,
            query,
            inputs,
            at_random: None,
            random_runs: 0,
            spent: [0; 3],
            turns: 0,
            rejections: 0,
            hints,
        })
    }

    fn take_turn(&mut self) -> Option<Args> {
        self.turns += 1;
        let deadline = self.evaluator.work + TURN;
        self.evaluator.make_room();
        if self.turns.is_multiple_of(4) && !self.evaluator.opened.is_empty() {
            let is_least = self.turns.is_multiple_of(32);
            self.evaluator.enter(if is_least {
                World::Least
            } else {
                World::Random
            });
        }
        let methods = usize::from(self.by_size.is_none())..SHARES.len();
        let method = methods.min_by_key(|&it| self.spent[it] / SHARES[it])?;
        let before = self.evaluator.work;
        let found = match method {
            0 => self.narrow_by_size(deadline),
            1 => self.narrow_at_random(deadline),
            _ => self.test_at_random(deadline),
        };
        self.spent[method] += 1 + self.evaluator.work - before;
        found
    }

    fn narrow_by_size(&mut self, deadline: u64) -> Option<Args> {
        while self.evaluator.work < deadline {
            let (narrowing, bound) = self.by_size.as_mut()?;
            match narrowing.step(&mut self.evaluator, &self.program.terms, &self.query, FUEL) {
                Step::Going => (),
                Step::Found(inputs) => return Some(inputs),
                Step::Ended {
                    has_hit_bound: false,
                } => self.by_size = None,
                Step::Ended { .. } => {
                    self.by_size =
                        Some((Narrowing::new(&self.query, *bound + 1, false), *bound + 1))
                }
            }
        }
        None
    }

    /// It starts again often, since an early choice may be a bad one.
    fn narrow_at_random(&mut self, deadline: u64) -> Option<Args> {
        while self.evaluator.work < deadline {
            let (narrowing, steps) = self.at_random.get_or_insert_with(|| {
                let bound = RANDOM_BOUNDS[self.random_runs as usize % RANDOM_BOUNDS.len()];
                self.random_runs += 1;
                (
                    Narrowing::new(&self.query, bound, true),
                    (100 + 2 * bound) * (1 + self.random_runs / 24),
                )
            });
            *steps -= 1;
            let step = narrowing.step(&mut self.evaluator, &self.program.terms, &self.query, FUEL);
            if *steps == 0 || matches!(step, Step::Ended { .. }) {
                self.at_random = None;
            }
            if let Step::Found(inputs) = step {
                return Some(inputs);
            }
        }
        None
    }

    fn test_at_random(&mut self, deadline: u64) -> Option<Args> {
        while self.evaluator.work < deadline {
            let size = self.evaluator.rng.u32(1..=(4 + self.turns / 8).min(20));
            let sorts = self.query.sorts.iter();
            let inputs: Args = sorts
                .map(|&sort| self.evaluator.random(sort, size))
                .collect();
            if self.refutes(&inputs) {
                return Some(inputs);
            }
        }
        None
    }

    fn refutes(&mut self, inputs: &[Term]) -> bool {
        let evaluator = &mut self.evaluator;
        evaluator.work += 10;
        evaluator.evaluate(&self.program.terms, self.query.formula, inputs, FUEL)
            == evaluator.truth(false)
    }

    fn shrink(&mut self, inputs: &mut Args) {
        let deadline = self.evaluator.work + SHRINKING_WORK;
        let mut place = 0;
        while place < inputs.len() && self.evaluator.work < deadline {
            let mut trial = inputs.clone();
            let mut options = self
                .smaller(inputs[place], self.query.sorts[place])
                .into_iter();
            let works = options.any(|option| {
                trial[place] = option;
                self.evaluator.work < deadline && self.refutes(&trial)
            });
            if works {
                *inputs = trial;
            }
            place = if works { 0 } else { place + 1 };
        }
    }

    /// The value with one part made smaller, in each way.
    fn smaller(&mut self, value: Term, sort: Sort) -> Vec<Term> {
        let mut options = vec![self.evaluator.least(sort)];
        let head = self.evaluator.values.head(value);
        let parts = self.evaluator.values.copy_args(value);
        if let Some(number) = head.number() {
            let half = Number::from((number / Number::from(2)).trunc());
            options.push(
                self.evaluator
                    .domains
                    .numeral(&mut self.evaluator.values, sort, &half),
            );
        }
        for (place, &part) in parts.iter().enumerate() {
            let part_sort = self.problem.signature[head].args[place];
            if part_sort == sort {
                options.push(part);
            }
            let mut args = parts.clone();
            for option in deep(|| self.smaller(part, part_sort)) {
                args[place] = option;
                options.push(self.evaluator.values.apply(head, &args));
            }
        }
        self.evaluator.work += 5 * options.len() as u64;
        options.retain(|&option| option != value);
        options
    }

    fn interpretation(&mut self, inputs: &[Term]) -> Interpretation {
        // Only the open calls that these inputs reach get rows.
        self.evaluator.forget();
        self.refutes(inputs);
        pass_tests(&mut self.evaluator, &self.program.terms, &self.axioms);
        let problem = &*self.problem;
        let Evaluator {
            values,
            domains,
            opened,
            ..
        } = &self.evaluator;
        let export = |value, sort| domains.export(problem, values, value, sort);
        let mut interpretation = Interpretation {
            definitions: self.program.definitions.clone(),
            ..Interpretation::default()
        };
        Samples::new(problem).complete(&mut interpretation);
        for (&sort, size) in &mut interpretation.sizes {
            let is_used = |symbol| {
                let info = &problem.signature[symbol];
                !Symbol::is_equality(symbol) && (info.result == sort || info.args.contains(&sort))
            };
            if matches!(domains[sort], Domain::Elements)
                && (problem.signature.symbols().any(is_used) || self.query.sorts.contains(&sort))
            {
                *size = ELEMENTS;
            }
        }
        for &(call, value) in opened {
            let info = &problem.signature[values.head(call)];
            let args = values.args(call).iter().zip(&info.args);
            let args = args.map(|(&arg, &sort)| export(arg, sort)).collect();
            if let Some(table) = interpretation.tables.get_mut(&values.head(call)) {
                match export(value, info.result) {
                    value if info.args.is_empty() => table.otherwise = value,
                    value if value != table.otherwise => _ = table.rows.insert(args, value),
                    _ => (),
                }
            }
        }
        for ((input, &value), &sort) in self.inputs.iter().zip(inputs).zip(&self.query.sorts) {
            match *input {
                Input::Variable(number) => {
                    _ = interpretation
                        .witnesses
                        .insert((number, export(value, sort)))
                }
                Input::Constant(symbol) => {
                    let table = interpretation.tables.get_mut(&symbol);
                    table.expect("a constant has a table").otherwise = export(value, sort);
                }
            }
        }
        interpretation
    }

    /// Whether the kernel computes what the search did, if it takes the definitions on trust.
    fn is_confirmed(&self, interpretation: &Interpretation) -> bool {
        let Ok(mut valuation) = Valuation::new(&self.problem, interpretation) else {
            return false;
        };
        self.denials.iter().all(|&index| {
            let statement = &self.problem.statements[index];
            valuation.value(statement.formula)
                == Ok(Value::Truth(statement.role != Role::Conjecture))
        })
    }

    /// None if the search is to go on.
    fn judge(&mut self, mut inputs: Args) -> Option<Progress> {
        if !pass_tests(&mut self.evaluator, &self.program.terms, &self.axioms) {
            return None;
        }
        self.shrink(&mut inputs);
        let interpretation = self.interpretation(&inputs);
        self.evaluator.work += TURN;
        match check_interpretation(&self.problem, interpretation.clone()) {
            Ok(_) => Some(Progress::Interpreted {
                interpretation,
                is_certain: true,
            }),
            Err(ModelRejection::Malformed(doubt)) if self.is_confirmed(&interpretation) => {
                lock(&self.hints).likely_counterexample = Some((interpretation, doubt));
                Some(Progress::Exhausted { complete: false })
            }
            Err(_) => {
                self.rejections += 1;
                None
            }
        }
    }

    fn is_spent(&self) -> bool {
        self.rejections > MAX_REJECTIONS
            || self.by_size.is_none() && self.evaluator.opened.is_empty()
            || (self.by_size.is_none() || !self.axioms.is_empty())
                && self.evaluator.work > WORK_FOR_A_HINT
    }
}

/// The claim with inputs for its outer variables and for the constants. Other variables are moved past those.
fn opened(
    terms: &mut Terms,
    claim: Term,
    constants: &IndexSet<Term>,
    inputs: &mut Vec<Input>,
) -> Term {
    const INNER: u32 = 256;
    let mut freed = IndexSet::new();
    let body = without_universals(terms, claim, true, &mut freed);
    let first = inputs.len();
    inputs.extend(freed.iter().map(|it| Input::Variable(it.index() as u32)));
    terms.replace(body, &mut TermMap::new(), &mut |_, part| {
        let input = constants
            .get_index_of(&part)
            .or(freed.get_index_of(&part).map(|it| first + it));
        let inner = part
            .is_variable()
            .then(|| INNER.max(inputs.len() as u32) + part.index() as u32);
        input.map(|it| it as u32).or(inner).map(Term::variable)
    })
}

impl Engine for CounterexampleSearch {
    fn run(&mut self, work: u64) -> Progress {
        let deadline = self.evaluator.work.saturating_add(work);
        while self.evaluator.work < deadline {
            self.evaluator.work += 100;
            if let Some(end) = self.take_turn().and_then(|inputs| self.judge(inputs)) {
                return end;
            } else if self.is_spent() {
                return Progress::Exhausted { complete: false };
            }
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.evaluator.work
    }

    fn counters(&self) -> Counters {
        Counters::new()
    }
}
