//! The model checker: it evaluates the input's own formulas.

use super::{Verdict, check_problem, require};
use crate::logic::{
    FreeVariables, Model, Origin, Problem, Role, Sort, Symbol, Term, VariableSorts, deep,
};
use hashbrown::HashSet;

/// Why the kernel refused a model.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum ModelRejection {
    #[error("{0}")]
    Malformed(&'static str),
    #[error("`{0}` has the wrong truth value")]
    Formula(Box<str>),
}

/// A model that the kernel accepted. Only [`check_model`] makes one.
#[derive(Clone, Debug)]
pub struct CheckedModel(Model);

impl CheckedModel {
    pub fn model(&self) -> &Model {
        &self.0
    }

    /// For the parts of one statement of the problem that the model was checked against.
    pub fn evaluation<'a>(&'a self, problem: &'a Problem, statement: Term) -> Evaluation<'a> {
        Evaluation::new(problem, &self.0, statement)
    }
}

/// Accepts a model in which the assumptions are true and the conjecture is false.
pub fn check_model(problem: &Problem, model: Model) -> Result<CheckedModel, ModelRejection> {
    check_problem(problem).map_err(ModelRejection::Malformed)?;
    check_tables(problem, &model).map_err(ModelRejection::Malformed)?;
    let mut free = FreeVariables::default();
    for statement in &problem.statements {
        if statement.role == Role::Obligation {
            continue;
        }
        let mut evaluation = Evaluation::new(problem, &model, statement.formula);
        let variables = free.of(&problem.terms, statement.formula);
        let holds = evaluation.quantified(&variables, statement.formula, true);
        if holds != Some(statement.role != Role::Conjecture) {
            return Err(ModelRejection::Formula(statement.name.clone()));
        }
    }
    Ok(CheckedModel(model))
}

fn check_tables(problem: &Problem, model: &Model) -> Verdict {
    let signature = &problem.signature;
    require(
        model.sizes.len() == signature.sort_count() && !model.sizes.contains(&0),
        "a sort has no elements",
    )?;
    require(
        model.tables.len() == signature.count(),
        "a symbol has no table",
    )?;
    require(problem.program.is_none(), "a program has no models")?;
    require(!signature.has_theories(), "a theory has no finite model")?;
    let mut taken = HashSet::new();
    for (symbol, table) in signature.symbols().zip(&model.tables) {
        let info = &signature[symbol];
        require(
            table.len() == model.rows(signature, symbol),
            "a table has the wrong length",
        )?;
        require(
            table.iter().all(|&value| value < model.size(info.result)),
            "a value is outside its sort",
        )?;
        let is_unique = matches!(info.origin, Origin::DistinctObject | Origin::Numeral);
        require(
            !is_unique || taken.insert((info.result, table[0])),
            "two distinct objects or numerals are equal",
        )?;
    }
    // A finite sort whose constructors are one to one and onto, and that has a finite term, cannot have a cycle.
    for datatype in &problem.datatypes {
        let mut values: Vec<u32> = datatype
            .constructors
            .iter()
            .flat_map(|constructor| model.tables[constructor.index()].clone())
            .collect();
        values.sort_unstable();
        require(
            values.into_iter().eq(0..model.size(datatype.sort)),
            "a datatype does not have just its constructors' values",
        )?;
    }
    Ok(())
}

/// Evaluates in three-valued logic, so that a partial assignment can settle a quantifier early.
pub struct Evaluation<'a> {
    problem: &'a Problem,
    model: &'a Model,
    sorts: VariableSorts,
    /// By variable.
    values: Vec<Option<u32>>,
}

impl<'a> Evaluation<'a> {
    fn new(problem: &'a Problem, model: &'a Model, statement: Term) -> Self {
        let signature = &problem.signature;
        Self {
            problem,
            model,
            sorts: problem.terms.variable_sorts(signature, [statement]),
            values: Vec::new(),
        }
    }

    pub fn sort(&self, variable: Term) -> Sort {
        self.sorts.of(variable)
    }

    pub fn assign(&mut self, variable: Term, element: u32) {
        self.values
            .resize(self.values.len().max(variable.index() + 1), None);
        self.values[variable.index()] = Some(element);
    }

    /// With `enters`, quantifiers are evaluated; without, they are unknown.
    fn formula(&mut self, formula: Term, enters: bool) -> Option<bool> {
        let terms = &self.problem.terms;
        let head = terms.head(formula);
        let args = terms.args(formula);
        deep(|| match head {
            Symbol::NOT => self.formula(args[0], enters).map(|value| !value),
            Symbol::AND | Symbol::OR => junction(
                head == Symbol::AND,
                args.iter().map(|&arg| self.formula(arg, enters)),
            ),
            Symbol::IMPLIES => match self.formula(args[0], enters) {
                Some(false) => Some(true),
                Some(true) => self.formula(args[1], enters),
                None => self.formula(args[1], enters).filter(|&holds| holds),
            },
            Symbol::IFF => Some(self.formula(args[0], enters)? == self.formula(args[1], enters)?),
            Symbol::FORALL | Symbol::EXISTS => {
                let (variables, body) = terms.binder(formula);
                if enters {
                    self.quantified(variables, body, head == Symbol::FORALL)
                } else {
                    None
                }
            }
            _ if head.is_equality() => Some(self.term(args[0])? == self.term(args[1])?),
            _ => Some(self.term(formula)? == 1),
        })
    }

    pub fn quantified(
        &mut self,
        variables: &[Term],
        body: Term,
        is_universal: bool,
    ) -> Option<bool> {
        let Some((&variable, others)) = variables.split_first() else {
            return self.formula(body, true);
        };
        if let Some(settled) = self.formula(body, false) {
            return Some(settled);
        }
        let elements = 0..self.model.size(self.sorts.of(variable));
        let cases = elements.map(|element| {
            self.assign(variable, element);
            deep(|| self.quantified(others, body, is_universal))
        });
        let result = junction(is_universal, cases);
        // No quantifier shadows another, so there is no outer value to restore.
        self.values[variable.index()] = None;
        result
    }

    pub fn term(&self, term: Term) -> Option<u32> {
        if term.is_variable() {
            return *self.values.get(term.index())?;
        }
        let terms = &self.problem.terms;
        let head = terms.head(term);
        let sorts = &self.problem.signature[head].args;
        let mut row = 0;
        for (&arg, &sort) in terms.args(term).iter().zip(sorts) {
            row = row * self.model.size(sort) as usize + deep(|| self.term(arg))? as usize;
        }
        Some(self.model.tables[head.index()][row])
    }
}

/// The conjunction of the values, or else their disjunction.
fn junction(is_conjunction: bool, values: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(is_conjunction);
    for value in values {
        match value {
            Some(value) if value != is_conjunction => return Some(value),
            Some(_) => (),
            None => result = None,
        }
    }
    result
}
