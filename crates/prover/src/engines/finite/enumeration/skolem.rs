//! A problem with functions for the witnesses that its assumptions say exist.

use super::instances::sign_of_part;
use hashbrown::HashSet;
use mep_kernel::logic::{
    Args, FreeVariables, Origin, Problem, Role, Symbol, SymbolInfo, Term, TermMap, Terms,
};

/// Replacing does not heed sharing.
const MAX_SYMBOLS: u32 = 100_000;

/// The existential subformulas that are only ever asserted.
fn asserted_existentials(terms: &Terms, formula: Term) -> HashSet<Term> {
    let mut seen = HashSet::new();
    let mut pending = vec![(formula, true)];
    while let Some((part, holds)) = pending.pop() {
        if part.is_variable() || !terms.head(part).is_connective() || !seen.insert((part, holds)) {
            continue;
        }
        let head = terms.head(part);
        for (place, &arg) in terms.args(part).iter().enumerate() {
            pending.push((arg, sign_of_part(head, place, holds)));
            if head == Symbol::IFF {
                pending.push((arg, !holds));
            }
        }
    }
    let is_asserted =
        |&part: &Term| terms.head(part) == Symbol::EXISTS && !seen.contains(&(part, false));
    seen.iter()
        .map(|&(part, _)| part)
        .filter(is_asserted)
        .collect()
}

/// Its new symbols come last. Without them, its models are the problem's. None if it would have none.
pub fn skolemized(problem: &Problem) -> Option<Problem> {
    let mut copy = problem.clone();
    let mut free = FreeVariables::default();
    for statement in &mut copy.statements {
        let is_assumed = !matches!(statement.role, Role::Conjecture | Role::Obligation);
        if !is_assumed || copy.terms.size(statement.formula) > MAX_SYMBOLS {
            continue;
        }
        let asserted = asserted_existentials(&copy.terms, statement.formula);
        let sorts = copy
            .terms
            .variable_sorts(&copy.signature, [statement.formula]);
        let mut witness = |terms: &mut Terms, formula: Term, variable: Term, outer: &TermMap| {
            asserted.get(&formula)?;
            let mut args = Args::new();
            for own in free.of(terms, formula).iter() {
                args.extend_from_slice(&free.of(terms, *outer.get(own).unwrap_or(own)));
            }
            args.sort_unstable();
            args.dedup();
            let function = copy.signature.declare(SymbolInfo {
                name: "".into(),
                args: args.iter().map(|&arg| sorts.of(arg)).collect(),
                result: sorts.of(variable),
                origin: Origin::Skolem,
            });
            Some(terms.apply(function, &args))
        };
        let terms = &mut copy.terms;
        statement.formula =
            terms.replace_existentials(statement.formula, &mut TermMap::new(), &mut witness);
    }
    (copy.signature.count() > problem.signature.count()).then_some(copy)
}
