//! The small terms over some variables, classed by their values on random inputs, as in QuickSpec
//! (Smallbone, Johansson, Claessen and Algehed, 2017).

use crate::induction::evaluation::{Domain, Tester, unknown};
use crate::induction::workspace::Workspace;
use indexmap::IndexMap;
use mep_kernel::logic::{Args, Number, Operator, Sort, Symbol, Term};

pub const TESTS: usize = 16;
const FUEL: u64 = 4_000;
const MAX_MEMBERS: usize = 8;
const MAX_ARITY: usize = 4;
const MAX_COST: usize = 5;
/// With more functions than this outside the goal, none of those is used.
const MAX_OTHERS: usize = 12;

pub type Values = [Term; TESTS];

pub struct Class {
    /// The cheapest first.
    pub members: Vec<Term>,
    /// The number of applications with arguments in the first.
    pub cost: usize,
}

pub struct Bank {
    inputs: Vec<Args>,
    pub classes: IndexMap<(Sort, Values), Class>,
}

/// The functions that the goal's definitions use, with the constructors of their sorts, and then the other defined ones.
pub fn vocabulary(workspace: &Workspace, goal: Term) -> [Vec<Symbol>; 2] {
    let Workspace {
        problem,
        program,
        precedence,
        ..
    } = workspace;
    let signature = &problem.signature;
    let mut own = program.reached(workspace.terms(), [goal]);
    let mut others = Vec::from_iter(
        program
            .equations
            .keys()
            .copied()
            .filter(|it| !own.contains(it)),
    );
    let sorts = Vec::from_iter(own.iter().flat_map(|&it| {
        signature[it]
            .args
            .iter()
            .copied()
            .chain([signature[it].result])
    }));
    for &sort in &sorts {
        own.extend(problem.constructors(sort).unwrap_or_default());
        own.extend(signature.operator(Operator::Add, sort));
    }
    others.retain(|&it| signature[it].args.iter().all(|sort| sorts.contains(sort)));
    if others.len() > MAX_OTHERS {
        others.clear();
    }
    let is_useful = |&symbol: &Symbol| match signature.operator_of(symbol) {
        Some(
            Operator::Selector { .. } | Operator::IfThenElse | Operator::Less | Operator::Negate,
        ) => false,
        _ => {
            !symbol.is_connective()
                && !symbol.is_equality()
                && !symbol.is_numeral()
                && !signature.is_introduced(symbol)
                && signature[symbol].args.len() <= MAX_ARITY
        }
    };
    [Vec::from_iter(own), others].map(|mut symbols| {
        symbols.retain(is_useful);
        symbols.sort_by_key(|&symbol| precedence.rank(symbol));
        symbols
    })
}

/// What a bank is grown with.
pub struct Growth<'a> {
    pub workspace: &'a mut Workspace,
    pub tester: &'a mut Tester,
    pub functions: &'a [Symbol],
    /// How many more terms may be tried.
    pub room: usize,
}

impl Bank {
    pub fn new(sorts: &[Sort], mut growth: Growth) -> Self {
        let inputs = (0..TESTS).map(|test| growth.tester.inputs(sorts, test % 4 != 3));
        let mut bank = Self {
            inputs: inputs.collect(),
            classes: IndexMap::new(),
        };
        let mut leaves = Vec::from_iter(sorts.iter().copied().zip((0..).map(Term::variable)));
        let derivation = &mut growth.workspace.derivation;
        leaves.extend([false, true].map(|truth| (Sort::BOOLEAN, derivation.terms.truth(truth))));
        for &symbol in growth.functions {
            let info = &derivation.signature[symbol];
            if info.args.is_empty() {
                leaves.push((info.result, derivation.terms.apply(symbol, &[])));
            } else if let (Some(Operator::Add), &Domain::Numbers(kind)) = (
                derivation.signature.operator_of(symbol),
                &growth.tester.evaluator.domains[info.args[0]],
            ) {
                leaves.extend(
                    [Number::ZERO, Number::ONE]
                        .map(|it| (info.result, derivation.terms.numeral(kind, &it))),
                );
            }
        }
        for (sort, leaf) in leaves {
            let values = bank.values(growth.workspace, growth.tester, leaf);
            bank.add((sort, values), 0, || leaf);
        }
        for cost in 1..=MAX_COST {
            bank.add_level(&mut growth, cost);
        }
        bank
    }

    pub fn values(&self, workspace: &Workspace, tester: &mut Tester, term: Term) -> Values {
        std::array::from_fn(|test| {
            tester
                .evaluator
                .evaluate(workspace.terms(), term, &self.inputs[test], 4 * FUEL)
        })
    }

    fn add(&mut self, key: (Sort, Values), cost: usize, term: impl FnOnce() -> Term) {
        let class = self.classes.entry(key).or_insert(Class {
            members: Vec::new(),
            cost,
        });
        if class.members.len() < MAX_MEMBERS {
            class.members.push(term());
        }
    }

    /// The functions share the room that is left, those with the fewest applications first.
    fn add_level(&mut self, growth: &mut Growth, cost: usize) {
        let mut applications = Vec::new();
        for &function in growth.functions.iter().filter(|_| growth.room > 0) {
            let sorts = &growth.workspace.derivation.signature[function].args;
            let mut tuples = Vec::new();
            if !sorts.is_empty() {
                self.add_tuples(sorts, cost - 1, &mut Vec::new(), &mut tuples, growth.room);
            }
            growth.tester.evaluator.work += 5 * tuples.len() as u64;
            applications.push((function, tuples));
        }
        applications.sort_by_key(|entry| entry.1.len());
        for (rivals, (function, tuples)) in (1..=applications.len()).rev().zip(applications) {
            for tuple in tuples.iter().take(growth.room / rivals) {
                growth.room -= 1;
                self.add_application(growth, function, tuple, cost);
            }
        }
    }

    /// The ways to go on from `chosen` with classes of these sorts, at just this cost.
    fn add_tuples(
        &self,
        sorts: &[Sort],
        cost: usize,
        chosen: &mut Vec<usize>,
        tuples: &mut Vec<Vec<usize>>,
        room: usize,
    ) {
        let Some((&sort, others)) = sorts.split_first() else {
            return tuples.push(chosen.clone());
        };
        let cheaper = |bound: usize| self.classes.partition_point(|_, class| class.cost < bound);
        for place in cheaper(if others.is_empty() { cost } else { 0 })..cheaper(cost + 1) {
            let (key, class) = self.classes.get_index(place).expect("it is in range");
            if key.0 == sort && tuples.len() < room {
                chosen.push(place);
                self.add_tuples(others, cost - class.cost, chosen, tuples, room);
                chosen.pop();
            }
        }
    }

    fn add_application(
        &mut self,
        growth: &mut Growth,
        function: Symbol,
        tuple: &[usize],
        cost: usize,
    ) {
        let derivation = &mut growth.workspace.derivation;
        let variables: Args = (0..tuple.len() as u32).map(Term::variable).collect();
        let generic = derivation.terms.apply(function, &variables);
        let args = Vec::from_iter(
            tuple
                .iter()
                .filter_map(|&place| self.classes.get_index(place)),
        );
        let mut values = [unknown(); TESTS];
        let mut gaps = 0;
        for (test, value) in values.iter_mut().enumerate() {
            let inputs: Args = args.iter().map(|arg| arg.0.1[test]).collect();
            growth.tester.evaluator.work += 5;
            *value = growth
                .tester
                .evaluator
                .evaluate(&derivation.terms, generic, &inputs, FUEL);
            gaps += usize::from(!value.is_ground());
            if gaps > 2 {
                return;
            }
        }
        let args: Args = args.iter().map(|arg| arg.1.members[0]).collect();
        let sort = derivation.signature[function].result;
        self.add((sort, values), cost, || {
            derivation.terms.apply(function, &args)
        });
    }
}
