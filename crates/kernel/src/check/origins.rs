//! A symbol of every origin against every rule. A new variant of either does not compile until it is here.

use super::check;
use crate::logic::{
    Axiom, Datatype, Derivation, Format, InductionCase, Inference, Instance, Law, Number,
    NumberKind, Origin, Problem, ProgramClause, Role, Rule, Scheme, Signature, Sort, Statement,
    StepId, Symbol, SymbolInfo, Term, Terms,
};

/// The values as an array, if the patterns cover the type.
macro_rules! for_every {
    ($kind:ty: $($pattern:pat => $value:expr,)*) => {{
        let _ = |variant: $kind| match variant { $($pattern => (),)* };
        [$($value,)*]
    }};
}

const INDIVIDUAL: Sort = Sort::INDIVIDUAL;
const X: fn() -> Term = || Term::variable(0);
/// Each problem's first statement, and so each derivation's first step.
const FALSITY: StepId = StepId(0);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Constant,
    Proposition,
    Relation,
}

#[derive(Clone, Copy, Debug)]
struct Case {
    origin: Origin,
    shape: Shape,
    is_introduced: bool,
    /// Otherwise the individuals are a datatype.
    is_program: bool,
}

impl Case {
    /// Whether a derivation may have the symbol at all.
    fn is_admitted(self) -> bool {
        let is_constant = self.shape == Shape::Constant;
        match self.origin {
            Origin::Skolem | Origin::Definition => true,
            Origin::Subterm => self.shape == Shape::Relation,
            Origin::Word if self.is_introduced => self.is_program && is_constant,
            _ if self.is_introduced => false,
            Origin::Connective => self.shape == Shape::Proposition,
            Origin::Equality => self.shape == Shape::Relation,
            Origin::DistinctObject | Origin::Numeral => is_constant,
            Origin::BuiltIn | Origin::Wildcard => self.is_program,
            Origin::Word | Origin::List | Origin::Subsort | Origin::Number | Origin::Theory(_) => {
                true
            }
        }
    }

    fn is_new(self) -> bool {
        self.is_introduced && matches!(self.origin, Origin::Skolem | Origin::Definition)
    }

    fn info(self) -> SymbolInfo {
        let (args, result) = match self.shape {
            Shape::Constant => (&[][..], INDIVIDUAL),
            Shape::Proposition => (&[][..], Sort::BOOLEAN),
            Shape::Relation => (&[INDIVIDUAL; 2][..], Sort::BOOLEAN),
        };
        SymbolInfo {
            name: "$cut".into(),
            args: args.into(),
            result,
            origin: self.origin,
        }
    }

    fn declare(self, signature: &mut Signature) -> Symbol {
        let info = self.info();
        match (self.origin, self.shape) {
            (Origin::Connective, Shape::Proposition) => Symbol::AND,
            (Origin::Equality, Shape::Relation) => signature.equality(INDIVIDUAL),
            (Origin::Number, _) => {
                signature.declare_numbers(NumberKind::Integer);
                Symbol::numeral(NumberKind::Integer, &Number::from(7))
            }
            (Origin::Theory(_), _) => signature.declare_opaque(&info.name, &info.args, info.result),
            _ => signature.declare(info),
        }
    }

    fn introduce(self, signature: &mut Signature) -> Symbol {
        if self.origin == Origin::Word && self.shape == Shape::Constant {
            return signature.introduce_number(7);
        }
        let info = self.info();
        signature.introduce(info.args, info.result, info.origin)
    }
}

struct Trial {
    case: Case,
    problem: Problem,
    derivation: Derivation,
    symbol: Symbol,
    /// The datatype's one constructor.
    zero: Term,
    /// A distinct object of the symbol's sort, or else an individual.
    object: Term,
}

impl Trial {
    fn new(case: Case) -> Self {
        let mut signature = Signature::default();
        let declared = (!case.is_introduced).then(|| case.declare(&mut signature));
        let own_sort = declared.map(|symbol| signature[symbol].result);
        let sort = own_sort.filter(|&sort| sort != Sort::BOOLEAN);
        let mut constant = |result, origin| {
            signature.declare(SymbolInfo {
                name: "c".into(),
                args: [].into(),
                result,
                origin,
            })
        };
        let zero = constant(INDIVIDUAL, Origin::Word);
        let object = constant(sort.unwrap_or(INDIVIDUAL), Origin::DistinctObject);
        let mut derivation = Derivation::new(signature.clone());
        let mut problem = Problem {
            format: Format::Lop,
            signature,
            terms: Terms::default(),
            statements: Vec::new(),
            datatypes: Vec::new(),
            program: case.is_program.then(Vec::new),
            patterns: Default::default(),
            is_question: false,
        };
        if !case.is_program {
            problem.datatypes.push(Datatype {
                sort: INDIVIDUAL,
                constructors: vec![zero],
            });
        }
        let mut trial = Self {
            case,
            problem,
            symbol: declared.unwrap_or_else(|| case.introduce(&mut derivation.signature)),
            zero: derivation.terms.apply(zero, &[]),
            object: derivation.terms.apply(object, &[]),
            derivation,
        };
        let falsity = trial.terms().truth(false);
        trial.state(Role::Axiom, falsity);
        trial
    }

    fn terms(&mut self) -> &mut Terms {
        &mut self.derivation.terms
    }

    fn state(&mut self, role: Role, formula: Term) -> StepId {
        let rule = Rule::Input(self.problem.statements.len());
        self.problem.statements.push(Statement {
            name: "".into(),
            role,
            formula,
            variables: "".into(),
            file: "".into(),
        });
        if let Some(program) = &mut self.problem.program {
            program.push(ProgramClause {
                starts: true,
                has_head: false,
                fans: false,
                constraints: Vec::new(),
                variables: 0,
                place: "".into(),
            });
        }
        self.derivation.push(formula, rule)
    }

    /// The symbol, over these arguments if it takes any.
    fn application(&mut self, args: [Term; 2]) -> Term {
        let symbol = self.symbol;
        let arity = self.derivation.signature[symbol].args.len();
        self.terms().apply(symbol, &args[..arity])
    }

    /// That the term equals the object, which has its sort.
    fn equation(&mut self, term: Term) -> Term {
        let signature = &self.derivation.signature;
        let sort = signature[self.derivation.terms.head(self.object)].result;
        let equality = signature.equality(sort);
        self.derivation.terms.apply(equality, &[term, self.object])
    }

    /// A ground formula with the symbol.
    fn formula(&mut self) -> Term {
        let application = self.application([self.zero; 2]);
        match self.case.shape {
            Shape::Constant => self.equation(application),
            _ => application,
        }
    }

    fn conclude(&mut self, rule: Rule) -> StepId {
        let formula = self.formula();
        self.derivation.push(formula, rule)
    }

    fn conclude_negation(&mut self, rule: Rule) -> StepId {
        let formula = self.formula();
        let negation = self.terms().not(formula);
        self.derivation.push(negation, rule)
    }

    fn kernel_accepts(mut self) -> bool {
        let falsity = self.terms().truth(false);
        self.derivation.push(falsity, Rule::Input(0));
        self.problem.terms = self.derivation.terms.clone();
        check(&self.problem, self.derivation).is_ok()
    }
}

/// Adds steps that end in the rule, and says whether they are right if the symbol is admitted.
type Script = fn(&mut Trial) -> bool;

fn input(trial: &mut Trial) -> bool {
    let formula = trial.formula();
    trial.state(Role::Axiom, formula);
    !trial.case.is_introduced
}

fn negate(trial: &mut Trial) -> bool {
    let formula = trial.formula();
    let conjecture = trial.state(Role::Conjecture, formula);
    trial.conclude_negation(Rule::Negate(conjecture));
    !trial.case.is_introduced
}

fn define(trial: &mut Trial) -> bool {
    let name = trial.application([X(), Term::variable(1)]);
    let falsity = trial.terms().truth(false);
    let definition = match trial.case.shape {
        Shape::Constant => trial.equation(name),
        _ => trial.terms().apply(Symbol::IFF, &[name, falsity]),
    };
    trial.derivation.push(definition, Rule::Define);
    trial.case.is_new()
}

fn fold(trial: &mut Trial) -> bool {
    let parent = trial.conclude(Rule::Normalize(FALSITY));
    let definitions = [].into();
    trial.conclude(Rule::Fold {
        parent,
        definitions,
    });
    true
}

fn normalize(trial: &mut Trial) -> bool {
    trial.conclude(Rule::Normalize(FALSITY));
    true
}

fn skolemize(trial: &mut Trial) -> bool {
    let body = trial.equation(X());
    let claim = trial.terms().quantify(Symbol::EXISTS, &[X()], body);
    let parent = trial.state(Role::Axiom, claim);
    let witnesses = [trial.application([trial.zero; 2])].into();
    trial.conclude(Rule::Skolemize { parent, witnesses });
    trial.case.is_new() && trial.case.shape == Shape::Constant
}

fn clausify(trial: &mut Trial) -> bool {
    trial.conclude(Rule::Clausify {
        parent: FALSITY,
        variables: [].into(),
    });
    trial.case.origin != Origin::Connective
}

fn distinct(trial: &mut Trial) -> bool {
    trial.conclude_negation(Rule::Distinct);
    trial.case.origin == Origin::DistinctObject
}

fn evaluate(trial: &mut Trial) -> bool {
    trial.conclude(Rule::Evaluate);
    trial.case.origin == Origin::BuiltIn && trial.case.shape == Shape::Proposition
}

fn infer(trial: &mut Trial) -> bool {
    trial.conclude(Rule::Infer {
        inference: Inference::Resolution,
        premises: [FALSITY.into()].into(),
    });
    trial.case.origin != Origin::Connective
}

fn acyclic(trial: &mut Trial) -> bool {
    trial.conclude_negation(Rule::Datatype(Law::Acyclic));
    trial.case.origin == Origin::Subterm && trial.case.is_introduced
}

/// Treats the symbol as a second constructor.
fn law_of_constructors(trial: &mut Trial, law: Law) -> bool {
    let equality = trial.problem.signature.equality(INDIVIDUAL);
    let zero = trial.zero;
    let term = trial.application([zero; 2]);
    let terms = trial.terms();
    let is_zero = terms.apply(equality, &[term, zero]);
    let differs = terms.not(is_zero);
    let formula = match law {
        Law::Exhaustive => terms.apply(equality, &[X(), term]),
        Law::Injective => terms.apply(Symbol::OR, &[differs, is_zero]),
        _ => differs,
    };
    trial.derivation.push(formula, Rule::Datatype(law));
    false
}

fn induction(trial: &mut Trial) -> bool {
    let equality = trial.problem.signature.equality(INDIVIDUAL);
    let zero = trial.zero;
    let formula = trial.formula();
    let [base, body] = [zero, X()].map(|value| {
        let equation = trial.terms().apply(equality, &[value, zero]);
        trial.terms().apply(Symbol::OR, &[equation, formula])
    });
    let cases = [trial.derivation.push(base, Rule::Normalize(FALSITY))].into();
    let claim = trial.terms().quantify(Symbol::FORALL, &[X()], body);
    trial.derivation.push(
        claim,
        Rule::Induction {
            variable: X(),
            cases,
        },
    );
    !trial.case.is_program
}

fn specialize(trial: &mut Trial) -> bool {
    trial.conclude(Rule::Specialize(FALSITY.into()));
    trial.case.origin != Origin::Connective
}

/// Treats the symbol as a pattern that covers the datatype, if it has that sort.
fn well_founded(trial: &mut Trial) -> bool {
    let equality = trial.problem.signature.equality(INDIVIDUAL);
    let zero = trial.zero;
    let pattern = trial.application([zero; 2]);
    let [base, body] = [pattern, X()].map(|value| trial.terms().apply(equality, &[value, zero]));
    let case = InductionCase {
        step: trial.derivation.push(base, Rule::Normalize(FALSITY)),
        pattern: Instance {
            claim: 0,
            values: [pattern].into(),
        },
        hypotheses: Vec::new(),
    };
    let scheme = Scheme {
        measure: None,
        cases: vec![case],
    };
    let claim = trial.terms().quantify(Symbol::FORALL, &[X()], body);
    trial
        .derivation
        .push(claim, Rule::WellFounded(scheme.into()));
    false
}

fn suppose(trial: &mut Trial) -> bool {
    trial.conclude_negation(Rule::Suppose);
    true
}

fn discharge(trial: &mut Trial) -> bool {
    let supposition = trial.conclude_negation(Rule::Suppose);
    trial.conclude(Rule::Discharge {
        supposition,
        contradiction: FALSITY,
    });
    true
}

fn contradict(trial: &mut Trial) -> bool {
    let claim = trial.conclude(Rule::Normalize(FALSITY));
    let denial = trial.conclude_negation(Rule::Normalize(FALSITY));
    let falsity = trial.terms().truth(false);
    trial
        .derivation
        .push(falsity, Rule::Contradict([claim, denial]));
    true
}

fn sum(trial: &mut Trial) -> bool {
    let term = trial.application([trial.zero; 2]);
    let atom = trial.formula();
    let equality = trial.derivation.terms.head(atom);
    let reflexive = trial.terms().apply(equality, &[term; 2]);
    trial
        .derivation
        .push(reflexive, Rule::Sum([Number::ONE].into()));
    trial.case.origin == Origin::Number
}

/// No operator with an axiom is among the symbols.
fn axiom(trial: &mut Trial) -> bool {
    trial.conclude(Rule::Axiom(Axiom::Trichotomy));
    false
}

/// Treats the symbol as `ite`.
fn conditional(trial: &mut Trial) -> bool {
    let term = trial.application([trial.zero; 2]);
    let atom = trial.formula();
    let equality = trial.derivation.terms.head(atom);
    let object = trial.object;
    let equation = trial.terms().apply(equality, &[object, term]);
    let parent = trial.derivation.push(equation, Rule::Normalize(FALSITY));
    trial.conclude(Rule::Conditional(parent));
    false
}

fn cases() -> Vec<Case> {
    let origins = for_every! { Origin:
        Origin::Connective => Origin::Connective,
        Origin::Equality => Origin::Equality,
        Origin::Word => Origin::Word,
        Origin::DistinctObject => Origin::DistinctObject,
        Origin::Numeral => Origin::Numeral,
        Origin::List => Origin::List,
        Origin::Subsort => Origin::Subsort,
        Origin::BuiltIn => Origin::BuiltIn,
        Origin::Wildcard => Origin::Wildcard,
        Origin::Skolem => Origin::Skolem,
        Origin::Definition => Origin::Definition,
        Origin::Subterm => Origin::Subterm,
        Origin::Number => Origin::Number,
        Origin::Theory(_) => Origin::Theory(crate::logic::Operator::Opaque),
    };
    let mut cases = Vec::new();
    for origin in origins {
        for shape in [Shape::Constant, Shape::Proposition, Shape::Relation] {
            for [is_introduced, is_program] in [[false; 2], [false, true], [true, false], [true; 2]]
            {
                // A signature refuses to make these.
                let is_impossible = origin.is_theory() && is_introduced
                    || origin == Origin::Number && shape != Shape::Constant;
                if !is_impossible {
                    cases.push(Case {
                        origin,
                        shape,
                        is_introduced,
                        is_program,
                    });
                }
            }
        }
    }
    cases
}

#[test]
fn each_rule_takes_just_the_symbols_that_it_should() {
    let scripts: &[Script] = &for_every! { Rule:
        Rule::Input(_) => input,
        Rule::Negate(_) => negate,
        Rule::Define => define,
        Rule::Fold { .. } => fold,
        Rule::Normalize(_) => normalize,
        Rule::Skolemize { .. } => skolemize,
        Rule::Clausify { .. } => clausify,
        Rule::Distinct => distinct,
        Rule::Evaluate => evaluate,
        Rule::Infer { .. } => infer,
        Rule::Datatype(Law::Acyclic) => acyclic,
        Rule::Datatype(Law::Distinct) => |trial| law_of_constructors(trial, Law::Distinct),
        Rule::Datatype(Law::Injective) => |trial| law_of_constructors(trial, Law::Injective),
        Rule::Datatype(Law::Exhaustive) => |trial| law_of_constructors(trial, Law::Exhaustive),
        Rule::Induction { .. } => induction,
        Rule::Suppose => suppose,
        Rule::Discharge { .. } => discharge,
        Rule::Contradict(_) => contradict,
        Rule::Sum(_) => sum,
        Rule::Axiom(_) => axiom,
        Rule::Conditional(_) => conditional,
        Rule::Specialize(_) => specialize,
        Rule::WellFounded(_) => well_founded,
    };
    for case in cases() {
        for script in scripts {
            let mut trial = Trial::new(case);
            let is_right = script(&mut trial) && case.is_admitted();
            let rule = trial.derivation.steps.last().unwrap().rule.name();
            assert_eq!(trial.kernel_accepts(), is_right, "{rule}: {case:?}");
        }
    }
}
