//! The connection tableau: model elimination with iterative deepening.

mod constraints;
mod deepening;
mod failures;
mod grounding;
mod matrix;
mod options;
mod paramodulation;
mod program;
mod proof;
mod search;
mod selection;
mod state;

pub use options::TableauOptions;
use options::{Rewriting, Sat};
pub use program::{Call, Interpreter, is_horn};

use crate::engines::ground::Grounding;
use crate::engines::{Counters, Engine, Progress};
use crate::prepare::ClauseSet;
use crate::prepare::{PremiseCosts, axiomatize_equality, axiomatize_numbers};
use crate::terms::{Instantiation, Scoped};
use deepening::{Exhaustion, Round};
use failures::Failures;
use grounding::Grounder;
use matrix::Matrix;
use mep_kernel::logic::{Clause, Derivation, ProgramClause};
use paramodulation::Paramodulation;
use state::State;

type GoalId = u32;

/// What the search does next.
#[derive(Clone, Copy)]
enum Next {
    Start,
    /// Take up this goal or one of its later siblings.
    Select(GoalId),
    /// Try the next step of the newest choice.
    Try,
    Fail,
    Closed,
}

pub struct Tableau {
    options: TableauOptions,
    derivation: Derivation,
    clauses: Vec<Clause>,
    is_set_complete: bool,
    matrix: Matrix,
    state: State,
    round: Round,
    next: Next,
    /// By choice.
    failures: Vec<Failures>,
    scratch: Vec<Scoped>,
    grounder: Option<Box<Grounder>>,
    paramodulation: Option<Box<Paramodulation>>,
    /// Only a LOP program has one.
    interpreter: Option<Box<dyn Interpreter>>,
    instance: Instantiation,
    rng: fastrand::Rng,
    inferences: u64,
}

impl Tableau {
    pub fn new(mut set: ClauseSet, options: &TableauOptions, grounding: &Grounding) -> Self {
        let mut penalties = Vec::new();
        if options.guidance > 0 {
            let costs = PremiseCosts::new(&set.derivation, &set.clauses).clauses;
            let factor = options.guidance as f32 / 100.0;
            penalties.extend(costs.into_iter().map(|cost| (cost * factor) as u32));
        }
        axiomatize_numbers(&mut set, options.numbers);
        let given = set.clauses.len();
        axiomatize_equality(&mut set, options.equality);
        let grounder = (options.sat != Sat::None)
            .then(|| Box::new(Grounder::new(&mut set, given, options, grounding)));
        let mut tableau = Self::of_clauses(set, options, None, penalties);
        tableau.grounder = grounder;
        if options.rewrite != Rewriting::None {
            tableau.paramodulation = Some(Box::new(Paramodulation::new(&tableau, given)));
        }
        tableau
    }

    fn of_clauses(
        set: ClauseSet,
        options: &TableauOptions,
        program: Option<&[ProgramClause]>,
        penalties: Vec<u32>,
    ) -> Self {
        let ClauseSet {
            mut derivation,
            clauses,
            complete,
        } = set;
        let matrix = Matrix::new(
            &mut derivation.terms,
            &clauses,
            derivation.signature.count(),
            options,
            program,
            penalties,
        );
        let mut state = State::default();
        state.constraints.note_wildcards(&derivation.signature);
        state.bindings.work = 100 * clauses.len() as u64;
        Self {
            round: Round::first(&clauses, options.start),
            options: options.clone(),
            derivation,
            clauses,
            is_set_complete: complete,
            matrix,
            state,
            next: Next::Start,
            failures: Vec::new(),
            scratch: Vec::new(),
            grounder: None,
            paramodulation: None,
            interpreter: None,
            instance: Instantiation::default(),
            rng: fastrand::Rng::with_seed(options.shuffle.into()),
            inferences: 0,
        }
    }
}

impl Engine for Tableau {
    fn run(&mut self, work: u64) -> Progress {
        /// The solver is tended to between this many moves.
        const MOVES: u32 = 16;
        let deadline = self.work().saturating_add(work);
        while self.work() < deadline {
            for _ in 0..MOVES {
                self.next = match self.next {
                    Next::Select(goal) => self.select(goal),
                    Next::Try => self.try_steps(),
                    Next::Fail => self.fail(),
                    Next::Closed => match self.proof() {
                        Some(refutation) => {
                            // A further run looks for another proof, and so for another answer.
                            self.next = Next::Fail;
                            return Progress::Refuted(refutation);
                        }
                        None => Next::Start,
                    },
                    Next::Start => match self.start() {
                        Ok(next) => next,
                        Err(Exhaustion { complete }) => {
                            return self
                                .ground_refutation()
                                .map_or(Progress::Exhausted { complete }, Progress::Refuted);
                        }
                    },
                };
            }
            self.tend_solver();
            if let Some(refutation) = self.ground_refutation() {
                return Progress::Refuted(refutation);
            }
        }
        Progress::Paused
    }

    #[inline]
    fn work(&self) -> u64 {
        self.state.bindings.work
            + self
                .grounder
                .as_ref()
                .map_or(0, |grounder| grounder.instances.work())
    }

    fn counters(&self) -> Counters {
        let mut counters = vec![
            ("inferences", self.inferences),
            ("tableau rounds", self.round.number),
        ];
        counters.extend(
            self.grounder
                .iter()
                .flat_map(|grounder| grounder.instances.counters()),
        );
        counters
    }
}
