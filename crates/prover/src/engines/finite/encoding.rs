//! A flat problem as SAT clauses, for sorts that grow one element at a time.
//!
//! Each size also allows all smaller ones, so no clause is ever taken back. Only the claim that
//! a function's values lie within the current size is an assumption.

use super::flatten::{FlatClause, FlatProblem};
use mep_base::sat::{Lit, Solver};
use mep_kernel::logic::{Model, Signature};

/// Bounds the memory of the tables in a model.
const MAX_ROWS: usize = 20_000_000;

pub(super) struct Encoding {
    pub problem: FlatProblem,
    pub solver: Solver,
    /// By inferred sort.
    pub sizes: Vec<usize>,
    /// By relation: a variable for each row, with the last column running fastest.
    tables: Vec<Vec<Lit>>,
    /// By declared sort and element: whether it exists. Empty where all inferred sorts are monotonic.
    existence: Vec<Vec<Lit>>,
    /// By inferred sort: the assumption that function values lie within its size.
    pub closures: Vec<Option<Lit>>,
    scratch: Vec<Lit>,
}

/// Steps to the next tuple below `limits`. False after the last.
pub(crate) fn advance(tuple: &mut [usize], limits: impl Fn(usize) -> usize) -> bool {
    (0..tuple.len()).rev().any(|place| {
        tuple[place] = (tuple[place] + 1) % limits(place);
        tuple[place] != 0
    })
}

impl Encoding {
    /// Has no elements yet.
    pub fn new(problem: FlatProblem, declared_sorts: usize) -> Self {
        let sorts = problem.sorts.len();
        let tables = vec![Vec::new(); problem.relations.len()];
        let existence = vec![Vec::new(); declared_sorts];
        Self {
            problem,
            solver: Solver::new(),
            sizes: vec![0; sorts],
            tables,
            existence,
            closures: vec![None; sorts],
            scratch: Vec::new(),
        }
    }

    /// The number of literals in all instances at these sizes, saturating.
    pub fn cost(&self, sizes: &[usize]) -> usize {
        let tuples = |sorts: &[usize]| {
            sorts
                .iter()
                .fold(1_usize, |count, &sort| count.saturating_mul(sizes[sort]))
        };
        let clauses = self
            .problem
            .clauses
            .iter()
            .map(|clause| tuples(&clause.sorts).saturating_mul(clause.literals.len() + 2));
        let tables = self.problem.relations.iter().flatten().map(|relation| {
            tuples(&relation.columns).saturating_mul(
                8 + relation
                    .columns
                    .last()
                    .filter(|_| relation.is_function)
                    .map_or(0, |&sort| 2 * sizes[sort]),
            )
        });
        clauses.chain(tables).fold(0, usize::saturating_add)
    }

    fn cell(&self, relation: usize, tuple: impl Iterator<Item = usize>) -> Lit {
        let columns = self.problem.relations[relation]
            .iter()
            .flat_map(|relation| &relation.columns);
        self.tables[relation][columns
            .zip(tuple)
            .fold(0, |row, (&sort, element)| row * self.sizes[sort] + element)]
    }

    /// Makes the tables and the laws of functions for larger sizes. Returns the old ones.
    pub fn resize(&mut self, sizes: Vec<usize>) -> Vec<usize> {
        let old = std::mem::replace(&mut self.sizes, sizes);
        for (sort, info) in self.problem.sorts.iter().enumerate() {
            let existence = &mut self.existence[info.declared.index()];
            while !info.is_monotonic && existence.len() < self.sizes[sort] {
                let next = self.solver.new_variable();
                self.solver.add_clause(
                    &existence
                        .last()
                        .map_or(vec![next], |&last| vec![!next, last]),
                    0,
                );
                existence.push(next);
            }
            if self.sizes[sort] != old[sort]
                && let Some(stale) = self.closures[sort].replace(self.solver.new_variable())
            {
                self.solver.add_clause(&[!stale], 0);
            }
        }
        (0..self.tables.len()).for_each(|relation| self.resize_table(relation, &old));
        (0..old.len()).for_each(|sort| self.break_symmetry(sort, old[sort]));
        old
    }

    fn resize_table(&mut self, index: usize, old: &[usize]) {
        let Some(relation) = &self.problem.relations[index] else {
            return;
        };
        let columns = &relation.columns;
        if !self.tables[index].is_empty()
            && columns.iter().all(|&sort| old[sort] == self.sizes[sort])
        {
            return;
        }
        let mut known = std::mem::take(&mut self.tables[index]).into_iter();
        let mut tuple = vec![0; columns.len()];
        let table = &mut self.tables[index];
        let is_old = |tuple: &[usize]| {
            tuple
                .iter()
                .zip(columns)
                .all(|(&element, &sort)| element < old[sort])
        };
        loop {
            let earlier = if is_old(&tuple) { known.next() } else { None };
            let cell = earlier.unwrap_or_else(|| self.solver.new_variable());
            table.push(cell);
            if let Some((&value, args)) = tuple.split_last().filter(|_| relation.is_function) {
                let sort = columns[args.len()];
                let values = &table[table.len() - 1 - value..];
                if earlier.is_none() {
                    values[..value]
                        .iter()
                        .for_each(|&other| self.solver.add_clause(&[!other, !cell], 0));
                    if let Some(&exists) =
                        self.existence[self.problem.sorts[sort].declared.index()].get(value)
                    {
                        self.solver.add_clause(&[!cell, exists], 0);
                    }
                }
                if value + 1 == self.sizes[sort] && earlier.is_none() {
                    self.solver.add_clause(
                        &Vec::from_iter(
                            values
                                .iter()
                                .copied()
                                .chain(self.closures[sort].map(|closure| !closure)),
                        ),
                        0,
                    );
                }
            }
            if !advance(&mut tuple, |place| self.sizes[columns[place]]) {
                return;
            }
        }
    }

    /// Elements are numbered as the constants, and then some function's cells, first reach them.
    fn break_symmetry(&mut self, sort: usize, old_size: usize) {
        const MAX_ORDERED: usize = 60;
        let functions = self
            .problem
            .relations
            .iter()
            .enumerate()
            .filter_map(|(index, relation)| Some((index, relation.as_ref()?)));
        let own = functions.filter(|(_, relation)| {
            relation.is_function && relation.columns.iter().all(|&column| column == sort)
        });
        let (constants, others): (Vec<_>, Vec<_>) = own
            .map(|(index, relation)| (index, relation.columns.len() - 1))
            .partition(|&(_, arity)| arity == 0);
        for element in old_size.max(1)..self.sizes[sort] {
            for (rank, &(constant, _)) in constants.iter().enumerate().take(MAX_ORDERED) {
                let earlier = constants[..rank]
                    .iter()
                    .map(|&(other, _)| self.cell(other, [element - 1].into_iter()));
                let clause: Vec<Lit> = earlier
                    .chain([!self.cell(constant, [element].into_iter())])
                    .collect();
                self.solver.add_clause(&clause, 0);
            }
            let cells = (0..element).flat_map(|arg| {
                others
                    .iter()
                    .map(move |&(function, arity)| (function, arity, arg))
            });
            for (function, arity, arg) in cells.take(element.saturating_sub(constants.len().max(1)))
            {
                let cell = self.cell(function, std::iter::repeat_n(arg, arity).chain([element]));
                self.solver.add_clause(&[!cell], 0);
            }
        }
    }

    /// Adds one instance of a clause, unless an equation makes it true.
    pub fn instantiate(&mut self, clause: usize, tuple: &[usize]) {
        let (FlatClause { literals, sorts }, mut instance) = (
            &self.problem.clauses[clause],
            std::mem::take(&mut self.scratch),
        );
        instance.clear();
        let is_open = literals.iter().all(|literal| match literal.relation {
            None => {
                (tuple[literal.variables[0]] == tuple[literal.variables[1]]) != literal.positive
            }
            Some(relation) => {
                instance.push(
                    self.cell(
                        relation,
                        literal.variables.iter().map(|&variable| tuple[variable]),
                    )
                    .apply_sign(literal.positive),
                );
                true
            }
        });
        if is_open {
            for (info, &element) in sorts
                .iter()
                .map(|&sort| &self.problem.sorts[sort])
                .zip(tuple)
            {
                instance.extend(
                    (!info.is_monotonic && element > 0)
                        .then(|| !self.existence[info.declared.index()][element]),
                );
            }
            self.solver.add_clause(&instance, 0);
        }
        self.scratch = instance;
    }

    /// The solver's model, over the input's symbols. An element past an inferred sort's size copies its first.
    pub fn model(&self, signature: &Signature) -> Option<Model> {
        let mut model = Model {
            sizes: vec![1; signature.sort_count()],
            tables: Vec::new(),
        };
        for (info, &size) in self.problem.sorts.iter().zip(&self.sizes) {
            let existence = &self.existence[info.declared.index()];
            let known = &mut model.sizes[info.declared.index()];
            let existing = existence
                .iter()
                .take_while(|&&exists| self.solver.value(exists))
                .count();
            *known = (*known).max(if existence.is_empty() { size } else { existing } as u32);
        }
        let symbols = || {
            signature
                .symbols()
                .filter(|&symbol| !signature.is_introduced(symbol))
        };
        (symbols().fold(0, |rows: usize, symbol| {
            rows.saturating_add(model.rows(signature, symbol))
        }) <= MAX_ROWS)
            .then_some(())?;
        let value = |symbol: mep_kernel::logic::Symbol, row: usize| {
            let relation = self.problem.relations[symbol.index()].as_ref()?;
            let within = |(element, &sort): (u32, &usize)| {
                if (element as usize) < self.sizes[sort] {
                    element as usize
                } else {
                    0
                }
            };
            let args: Vec<usize> = model
                .arguments(signature, symbol, row)
                .into_iter()
                .zip(&relation.columns)
                .map(within)
                .collect();
            let holds = |last: Option<usize>| {
                self.solver
                    .value(self.cell(symbol.index(), args.iter().copied().chain(last)))
            };
            if relation.is_function {
                (0..self.sizes[relation.columns[args.len()]]).find(|&value| holds(Some(value)))
            } else {
                Some(holds(None).into())
            }
        };
        let table = |symbol| {
            (0..model.rows(signature, symbol))
                .map(|row| value(symbol, row).unwrap_or(0) as u32)
                .collect()
        };
        Some(Model {
            tables: symbols().map(table).collect(),
            sizes: model.sizes,
        })
    }
}
