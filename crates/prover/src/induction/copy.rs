//! Puts the refutation of a smaller problem into a larger derivation.

use hashbrown::HashMap;
use mep_kernel::logic::{Derivation, Rule, Step, StepId, Symbol, Term, TermMap};

/// Gives the last step. The two have their first `shared` symbols in common, and `inputs` stand for the statements.
pub fn copy_refutation(
    derivation: &mut Derivation,
    refutation: &Derivation,
    shared: usize,
    inputs: &[StepId],
) -> StepId {
    let mut copies: Vec<StepId> = Vec::new();
    let mut symbols = HashMap::<Symbol, Symbol>::new();
    let mut done = TermMap::new();
    for Step { formula, rule } in &refutation.steps {
        if let Rule::Input(statement) = rule {
            copies.push(inputs[*statement]);
            continue;
        }
        let Derivation {
            signature, terms, ..
        } = derivation;
        let mut rename = |symbol: Symbol| match &refutation.signature[symbol] {
            _ if symbol.index() < shared => symbol,
            info => *symbols.entry(symbol).or_insert_with(|| {
                signature.introduce(info.args.clone(), info.result, info.origin)
            }),
        };
        let mut import =
            |term: Term| terms.import_renamed(&refutation.terms, term, &mut done, &mut rename);
        let formula = import(*formula);
        let mut rule = rule.clone();
        rule.update(
            |step| *step = copies[step.index()],
            |term| *term = import(*term),
        );
        copies.push(derivation.push(formula, rule));
    }
    copies.pop().expect("a refutation has steps")
}
