//! Running a LOP program: goals in their written order, and clauses entered as their forms allow.

use super::built_ins::{Machine, WriteTerm};
use super::options::{Folding, Order};
use super::{Tableau, TableauOptions};
use crate::logic::{BuiltIn, Derivation, Origin, Problem, ProgramClause, Rule};
use crate::search::{ClauseSet, Counters, Engine, Progress, add_counters};
use std::sync::Arc;

/// Depth-first search gets this many times the work of iterative deepening.
const DEPTH_FIRST_SHARE: u64 = 15;
/// Deeper recursion is taken to be endless.
const MAX_DEPTH: i32 = 3_000_000;
const STRIDE: u64 = 50_000;

/// Searches depth first, as Prolog does. Unless the program has a cut, whose meaning a bound
/// would change, iterative deepening runs beside that, so that left recursion loses no proof.
pub struct Program {
    problem: Arc<Problem>,
    /// Depth first, and then deepening; each with whether it can go on.
    searches: Vec<(Tableau, bool)>,
    /// Then deepening, which would cut its output short, waits until depth-first search has gone too deep.
    writes: bool,
    /// The search whose output counts.
    shown: usize,
    /// How much of its output has been handed over.
    reported: Option<usize>,
}

impl Program {
    /// None if the problem is not a program.
    pub fn new(problem: &Arc<Problem>, write_term: WriteTerm) -> Option<Self> {
        let program = problem.program.as_ref()?;
        let mut derivation = Derivation { terms: problem.terms.clone(), ..Derivation::new(problem.signature.clone()) };
        let clauses =
            Vec::from_iter(problem.statements.iter().zip(program).enumerate().map(|(index, (statement, usage))| {
                let step = derivation.push(statement.formula, Rule::Input(index));
                crate::logic::Clause { variables: usage.variables, ..derivation.clause(step, usage.starts) }
            }));
        let signature = &problem.signature;
        let built_ins =
            || signature.symbols().map(|symbol| &signature[symbol]).filter(|info| info.origin == Origin::BuiltIn);
        let uses = |wanted| built_ins().any(|info| BuiltIn::named(&info.name, info.args.len()) == Some(wanted));
        let limits = [MAX_DEPTH, 1].into_iter().take(if uses(BuiltIn::Cut) { 1 } else { 2 });
        let set = ClauseSet { derivation, clauses, complete: false };
        let searches =
            limits.map(|limit| (Tableau::of_program(set.clone(), program, limit, write_term), true)).collect();
        Some(Self { problem: problem.clone(), searches, writes: uses(BuiltIn::Write), shown: 0, reported: Some(0) })
    }
}

impl Tableau {
    fn of_program(mut set: ClauseSet, program: &[ProgramClause], limit: i32, write_term: WriteTerm) -> Self {
        let (order, folding) = (Order::Written, Folding::None);
        let options = TableauOptions {
            order,
            folding,
            regularity: false,
            tautology: false,
            subsumption: false,
            failures: false,
            ..Default::default()
        };
        let machine = Machine::new(&set.derivation.signature, &mut set.derivation.terms, write_term);
        let mut tableau = Self::of_clauses(set, &options, Some(program), None);
        tableau.round.follow_program(program, limit);
        tableau.machine = Some(machine.into());
        tableau
    }
}

impl Engine for Program {
    fn run(&mut self, work: u64) -> Progress {
        let deadline = self.work().saturating_add(work);
        while self.work() < deadline {
            let depth_first_goes_on = self.searches[0].1;
            let depth_first_only = self.writes && depth_first_goes_on;
            let live = self
                .searches
                .iter_mut()
                .enumerate()
                .filter(|(number, (_, goes_on))| *goes_on && (*number == 0 || !depth_first_only));
            let owed = |(number, (search, _)): &(usize, &mut (Tableau, bool))| {
                search.work() * if *number == 0 { 1 } else { DEPTH_FIRST_SHARE }
            };
            let Some((number, (search, goes_on))) = live.min_by_key(owed) else {
                return Progress::Failed(format!("error: the program recurses deeper than the limit of {MAX_DEPTH}"));
            };
            let progress = search.run(STRIDE);
            let error = search.machine.as_ref().and_then(|machine| machine.error);
            if error.is_some() && number == 1 && depth_first_goes_on {
                // The bound may have led it where the program would never go.
                *goes_on = false;
            } else if let Some((clause, cause)) = error {
                let place = self.problem.program.as_ref().map_or("", |program| &program[clause].place);
                return Progress::Failed(format!("error: {cause}\n --> {place}"));
            } else if number == 0 && search.round.hit_bound {
                *goes_on = false;
                search.state =
                    super::State { bindings: std::mem::take(&mut search.state.bindings), ..Default::default() };
            } else if !matches!(progress, Progress::Paused) {
                self.reported = self.reported.filter(|_| number == self.shown);
                self.shown = number;
                return progress;
            }
        }
        Progress::Paused
    }

    fn work(&self) -> u64 {
        self.searches.iter().map(|(search, _)| search.work()).sum()
    }

    fn counters(&self) -> Counters {
        let mut counters = Vec::new();
        add_counters(&mut counters, self.searches.iter().flat_map(|(search, _)| search.counters()));
        counters
    }

    fn update_transcript(&mut self, transcript: &mut String) {
        let written = self.searches[self.shown].0.machine.as_ref().map_or("", |machine| &machine.written);
        transcript.truncate(self.reported.unwrap_or(0));
        transcript.push_str(written.get(transcript.len()..).unwrap_or_default());
        self.reported = Some(transcript.len());
    }
}
