//! Formulas and counterexamples in the words of a proof, for comments beside an answer.

use super::formula::{Printer, Style};
use super::huge::is_huge;
use super::names::Names;
use hashbrown::HashSet;
use mep_base::deep;
use mep_kernel::check::Valuation;
use mep_kernel::logic::{
    FreeVariables, Interpretation, Operator, Problem, Signature, Sort, Statement, Symbol, Term,
    Terms, Value,
};

/// Of a larger claim, only so many parts are evaluated, and only those up to this size.
const MAX_PARTS: usize = 12;
const MAX_PART: u32 = 60;
/// So many choices of witnesses are tried for one quantifier.
const MAX_CHOICES: usize = 1_000;

/// On one line, as `--proof text` writes it.
pub fn formula_text(signature: &Signature, terms: &Terms, formula: Term) -> String {
    text(&Names::new(signature, |_| true), terms, formula, "")
}

fn text(names: &Names, terms: &Terms, term: Term, variables: &str) -> String {
    if is_huge(terms, term) {
        return "…".into();
    }
    let printer = Printer {
        terms,
        names,
        style: Style::Text,
    };
    printer
        .show_with(term, variables)
        .to_string()
        .replace(char::is_control, " ")
}

/// Lines such as `L = cons(a, nil)`: the values of the goal's variables and constants, and then those of its parts.
pub fn counterexample_lines(problem: &Problem, interpretation: &Interpretation) -> Vec<String> {
    let Ok(valuation) = Valuation::new(problem, interpretation) else {
        return Vec::new();
    };
    let mut lines = Lines {
        problem,
        interpretation,
        valuation,
        names: Names::new(&problem.signature, |_| true),
        seen: HashSet::new(),
        lines: Vec::new(),
    };
    for (index, statement) in problem.statements.iter().enumerate() {
        let is_denial = statement.role.is_goal()
            || matches!(
                problem.terms.head(statement.formula),
                Symbol::NOT | Symbol::EXISTS
            );
        if is_denial && !interpretation.definitions.contains(&index) {
            lines.add_statement(statement);
        }
    }
    lines.lines
}

struct Lines<'a> {
    problem: &'a Problem,
    interpretation: &'a Interpretation,
    valuation: Valuation<'a>,
    names: Names<'a>,
    seen: HashSet<Term>,
    lines: Vec<String>,
}

impl Lines<'_> {
    fn add_statement(&mut self, statement: &Statement) {
        let Problem {
            signature, terms, ..
        } = self.problem;
        let sorts = terms.variable_sorts(signature, [statement.formula]);
        let mut values: Vec<(Term, Value)> = Vec::new();
        let mut constants = Vec::new();
        let mut parts = Vec::new();
        let mut visited = HashSet::new();
        // Its variables have other values than those of the last statement.
        self.seen.retain(|term| term.is_ground());
        let mut pending = vec![statement.formula];
        while let Some(formula) = pending.pop() {
            let head = terms.head(formula);
            let args = terms.args(formula);
            if !visited.insert(formula) {
                continue;
            } else if head.is_quantifier() {
                let witnesses = self.witnesses(formula, &values);
                values.extend(witnesses);
                pending.push(terms.binder(formula).1);
            } else if head.is_connective() {
                pending.extend(args.iter().rev());
            } else {
                terms.visit(formula, |part| {
                    constants.extend(
                        Some(part).filter(|it| it.is_ground() && terms.args(*it).is_empty()),
                    )
                });
                let compares = head.is_equality()
                    || matches!(
                        signature.operator_of(head),
                        Some(Operator::Less | Operator::LessOrEqual)
                    );
                parts.extend(if compares {
                    args
                } else {
                    std::slice::from_ref(&formula)
                });
            }
        }
        for (variable, value) in &values {
            self.add(*variable, statement, value, sorts.of(*variable));
        }
        parts.retain(|&part: &Term| !part.is_variable() && terms.size(part) <= MAX_PART);
        parts.truncate(MAX_PARTS);
        constants.retain(|&constant| {
            self.interpretation
                .tables
                .contains_key(&terms.head(constant))
        });
        for part in constants.into_iter().chain(parts) {
            let has_all = !terms.args(part).is_empty()
                || self.interpretation.tables.contains_key(&terms.head(part));
            let free = FreeVariables::default().of(terms, part);
            let is_closed = free
                .iter()
                .all(|variable| values.iter().any(|it| it.0 == *variable));
            if has_all
                && is_closed
                && self.seen.insert(part)
                && let Ok(value) = self.valuation.value_at(part, &values)
            {
                self.add(part, statement, &value, signature[terms.head(part)].result);
            }
        }
    }

    /// Values that refute a universal formula or confirm an existential one, if there are any.
    /// Statements share the numbers of their variables, so a witness may be meant for another.
    fn witnesses(&mut self, formula: Term, outer: &[(Term, Value)]) -> Vec<(Term, Value)> {
        let terms = &self.problem.terms;
        let (variables, body) = terms.binder(formula);
        let mut choices: Vec<Vec<(Term, Value)>> = vec![Vec::new()];
        for &variable in variables {
            let witnesses = self.interpretation.witnesses.iter();
            let own = Vec::from_iter(witnesses.filter(|it| it.0 as usize == variable.index()));
            if own.is_empty() || !terms.contains(body, variable) {
                continue;
            }
            let mut longer = Vec::new();
            for choice in &choices {
                for witness in &own {
                    let mut choice = choice.clone();
                    choice.push((variable, witness.1.clone()));
                    longer.push(choice);
                }
            }
            longer.truncate(MAX_CHOICES);
            choices = longer;
        }
        let wanted = Value::Truth(terms.head(formula) == Symbol::EXISTS);
        for choice in choices {
            let values = [outer, &choice[..]].concat();
            if self.valuation.value_at(body, &values).as_ref() == Ok(&wanted) {
                return choice;
            }
        }
        Vec::new()
    }

    fn add(&mut self, term: Term, statement: &Statement, value: &Value, sort: Sort) {
        let left = text(&self.names, &self.problem.terms, term, &statement.variables);
        let right = self.value(value, sort);
        if left != right {
            self.lines.push(format!(
                "{left} {} {right}",
                if sort == Sort::BOOLEAN { "is" } else { "=" }
            ));
        }
    }

    fn value(&self, value: &Value, sort: Sort) -> String {
        let signature = &self.problem.signature;
        match value {
            Value::Truth(truth) => truth.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Element(element) => format!(
                "{}_{}",
                signature.sort_name(sort).replace(char::is_control, " "),
                element + 1
            ),
            Value::Constructed(constructor, args) if args.is_empty() => {
                self.names.text(*constructor).into()
            }
            Value::Constructed(constructor, args) => {
                let parts = args.iter().zip(&signature[*constructor].args);
                let parts =
                    deep(|| Vec::from_iter(parts.map(|(part, &sort)| self.value(part, sort))));
                format!("{}({})", self.names.text(*constructor), parts.join(", "))
            }
            Value::Array(rows, rest) => {
                let store = signature
                    .operator(Operator::Store, sort)
                    .expect("the sort is one of arrays");
                let sorts = &signature[store].args;
                let rows = rows.iter().map(|row| {
                    format!(
                        "{} -> {}, ",
                        self.value(row.0, sorts[1]),
                        self.value(row.1, sorts[2])
                    )
                });
                format!(
                    "[{}else {}]",
                    String::from_iter(rows),
                    self.value(rest, sorts[2])
                )
            }
        }
    }
}
