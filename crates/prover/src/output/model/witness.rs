//! Where the conjecture fails in a counterexample.

use super::NamedModel;
use crate::output::formula::Style;
use crate::output::notation::escape;
use mep_base::deep;
use mep_kernel::check::Evaluation;
use mep_kernel::logic::{Role, Sort, Statement, Symbol, Term};

/// Each level of the conjecture is evaluated anew, and nobody would read a longer one.
const MAX_SYMBOLS: u32 = 2_000;
const MAX_FACTS: usize = 12;

/// A sentence, and the lines that bear it out.
pub struct Failure {
    pub heading: String,
    pub details: Vec<String>,
}

/// A subformula with its truth value.
struct Fact {
    formula: Term,
    holds: bool,
    /// The sort and the values of an equation's sides.
    sides: Option<(Sort, [u32; 2])>,
}

struct Explanation<'a> {
    named: &'a NamedModel<'a>,
    conjecture: &'a Statement,
    /// The variables that are bound around the subformula at hand.
    scope: Vec<(Term, u32)>,
    witnesses: Vec<(Term, u32)>,
    facts: Vec<Fact>,
}

/// One for each of Prover9's goals, and none if there is no conjecture.
pub fn failures(named: &NamedModel) -> Vec<Failure> {
    let terms = &named.problem.terms;
    let mut statements = named.problem.statements.iter();
    let conjecture = statements.find(|own| own.role == Role::Conjecture);
    let Some(conjecture) = conjecture.filter(|own| terms.size(own.formula) <= MAX_SYMBOLS) else {
        return Vec::new();
    };
    let names = Vec::from_iter(conjecture.name.split(" | "));
    let parts = terms.args(conjecture.formula);
    let goals = if terms.head(conjecture.formula) == Symbol::OR && parts.len() == names.len() {
        names.into_iter().zip(parts.iter().copied()).collect()
    } else {
        vec![(&*conjecture.name, conjecture.formula)]
    };
    let explain = |(name, goal)| {
        let mut explanation = Explanation {
            named,
            conjecture,
            scope: Vec::new(),
            witnesses: Vec::new(),
            facts: Vec::new(),
        };
        explanation.explain(goal, false);
        explanation.in_words(name)
    };
    goals.into_iter().map(explain).collect()
}

impl<'a> Explanation<'a> {
    fn evaluation(&self) -> Evaluation<'a> {
        let mut evaluation = self
            .named
            .model
            .evaluation(self.named.problem, self.conjecture.formula);
        for &(variable, element) in &self.scope {
            evaluation.assign(variable, element);
        }
        evaluation
    }

    fn holds(&self, formula: Term) -> bool {
        self.evaluation().quantified(&[], formula, true) == Some(true)
    }

    /// Finds the simplest facts that give the formula its truth value.
    fn explain(&mut self, formula: Term, holds: bool) {
        let terms = &self.named.problem.terms;
        let head = terms.head(formula);
        let args = terms.args(formula);
        deep(|| match head {
            Symbol::NOT => self.explain(args[0], !holds),
            Symbol::FORALL | Symbol::EXISTS
                if (head == Symbol::EXISTS) == holds && self.has_new_names(formula) =>
            {
                self.choose_witnesses(formula, holds)
            }
            Symbol::AND | Symbol::OR | Symbol::IMPLIES | Symbol::IFF if !args.is_empty() => {
                let mut parts = Vec::from_iter(args.iter().map(|&part| (part, self.holds(part))));
                let decides = |&(place, (_, truth)): &(usize, &(Term, bool))| match head {
                    Symbol::IMPLIES => *truth == (place == 1),
                    _ => head != Symbol::IFF && *truth == (head == Symbol::OR),
                };
                if let Some((_, &deciding)) = parts.iter().enumerate().find(decides) {
                    parts = vec![deciding];
                }
                for (part, truth) in parts {
                    self.explain(part, truth);
                }
            }
            _ => self.state(formula, holds),
        })
    }

    /// A second witness of one name would be ambiguous.
    fn has_new_names(&self, formula: Term) -> bool {
        let variables = self.named.problem.terms.binder(formula).0;
        let name = |variable| self.shown(variable);
        let taken = Vec::from_iter(self.witnesses.iter().map(|&(variable, _)| name(variable)));
        variables
            .iter()
            .all(|&variable| !taken.contains(&name(variable)))
    }

    fn choose_witnesses(&mut self, formula: Term, holds: bool) {
        let (variables, body) = self.named.problem.terms.binder(formula);
        let outer = self.scope.len();
        for (place, &variable) in variables.iter().enumerate() {
            let mut evaluation = self.evaluation();
            let elements = self.named.elements.of(evaluation.sort(variable));
            let is_witness = |&&element: &&u32| {
                evaluation.assign(variable, element);
                evaluation.quantified(&variables[place + 1..], body, !holds) == Some(holds)
            };
            let element = elements.iter().find(is_witness);
            self.scope
                .push((variable, *element.expect("the kernel has met one")));
        }
        self.witnesses.extend(&self.scope[outer..]);
        self.explain(body, holds);
        self.scope.truncate(outer);
    }

    fn state(&mut self, formula: Term, holds: bool) {
        let problem = self.named.problem;
        let sides = problem.terms.sides(formula).map(|sides| {
            let evaluation = self.evaluation();
            let sort = problem.signature[problem.terms.head(formula)].args[0];
            (
                sort,
                sides.map(|side| evaluation.term(side).expect("its variables are bound")),
            )
        });
        if self.facts.iter().all(|fact| fact.formula != formula) {
            self.facts.push(Fact {
                formula,
                holds,
                sides,
            });
        }
    }

    fn shown(&self, term: Term) -> String {
        self.named
            .printer
            .show_with(term, &self.conjecture.variables)
            .to_string()
    }

    fn math(&self, text: String) -> String {
        match self.named.printer.style {
            Style::Latex => format!("${text}$"),
            _ => text,
        }
    }

    fn value(&self, term: Term, sort: Sort, element: u32) -> String {
        self.math(format!(
            "{} = {}",
            self.shown(term),
            self.named.elements.name(sort, element)
        ))
    }

    fn comparison(&self, (sort, values): (Sort, [u32; 2])) -> String {
        let sign = match self.named.printer.style {
            _ if values[0] == values[1] => "=",
            Style::Tptp => "!=",
            Style::Text => "≠",
            Style::Latex => r"\neq",
        };
        let [left, right] = values.map(|element| self.named.elements.name(sort, element));
        self.math(format!("{left} {sign} {right}"))
    }

    fn in_words(&self, name: &str) -> Failure {
        let mut heading = match self.named.printer.style {
            Style::Latex => escape(name),
            _ => name.replace(char::is_control, " "),
        };
        let evaluation = self.evaluation();
        let witness =
            |&(own, element): &(Term, u32)| self.value(own, evaluation.sort(own), element);
        heading += if self.witnesses.is_empty() {
            " fails"
        } else {
            " fails at "
        };
        heading += &Vec::from_iter(self.witnesses.iter().map(witness)).join(", ");
        heading += ":";
        let mut details = Vec::new();
        if let [
            Fact {
                formula,
                sides: Some((sort, values)),
                ..
            },
        ] = self.facts[..]
        {
            heading += &format!(" {}", self.comparison((sort, values)));
            let terms = &self.named.problem.terms;
            for (&side, element) in terms.args(formula).iter().zip(values) {
                if !side.is_variable() && !self.named.elements.literals.contains(&terms.head(side))
                {
                    details.push(self.value(side, sort, element));
                }
            }
            return Failure { heading, details };
        }
        for fact in self.facts.iter().take(MAX_FACTS) {
            let mut line = format!("{} is {}", self.math(self.shown(fact.formula)), fact.holds);
            if let Some(sides) = fact.sides {
                line += &format!(": {}", self.comparison(sides));
            }
            details.push(line);
        }
        if self.facts.len() > MAX_FACTS {
            details.push(format!("and {} more", self.facts.len() - MAX_FACTS));
        }
        Failure { heading, details }
    }
}
