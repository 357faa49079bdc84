//! The one derivation that a search for inductions works in, with the laws and constants that it has made.

use super::program::Program;
use super::rewriting::Precedence;
use crate::prepare::exhaustiveness;
use crate::terms::arithmetic::Axioms;
use hashbrown::{HashMap, HashSet};
use mep_kernel::logic::{
    Args, Derivation, Inference, Law, Literal, Operator, Origin, Premise, Problem, Rule, Sort,
    StepId, Symbol, Term, TermMap, Terms,
};

pub struct Workspace {
    /// The statements with their inner quantifiers named, and the definitions of those names.
    pub problem: Problem,
    /// Its terms start with the program's. Most of its steps end up in no proof.
    pub derivation: Derivation,
    pub program: Program,
    pub precedence: Precedence,
    pub axioms: Axioms,
    pub recursive_sorts: HashSet<Sort>,
    pub work: u64,
    truths: [Term; 2],
    /// By symbol of the problem.
    is_constructor: Vec<bool>,
    /// A case is proved for constants, which stand for the variables of the same numbers.
    constants: HashMap<(Sort, u32), Term>,
    numbers: HashMap<Term, u32>,
    laws: HashMap<(Law, Symbol, usize), StepId>,
}

impl Workspace {
    pub fn new(problem: Problem, program: Program, mut derivation: Derivation) -> Self {
        derivation.terms = program.terms.clone();
        let mut is_constructor = vec![false; problem.signature.count()];
        for constructor in problem.datatypes.iter().flat_map(|it| &it.constructors) {
            is_constructor[constructor.index()] = true;
        }
        Self {
            precedence: Precedence::new(&problem, &program),
            recursive_sorts: crate::prepare::recursive_datatypes(&problem),
            truths: [false, true].map(|truth| derivation.terms.truth(truth)),
            axioms: Axioms::default(),
            problem,
            derivation,
            program,
            work: 0,
            is_constructor,
            constants: HashMap::new(),
            numbers: HashMap::new(),
            laws: HashMap::new(),
        }
    }

    pub fn terms(&self) -> &Terms {
        &self.derivation.terms
    }

    pub fn truth(&self, truth: bool) -> Term {
        self.truths[usize::from(truth)]
    }

    /// Of a term that is no variable.
    pub fn sort(&self, term: Term) -> Sort {
        self.derivation.signature[self.terms().head(term)].result
    }

    pub fn is_constructed(&self, term: Term) -> bool {
        !term.is_variable()
            && self.is_constructor.get(self.terms().head(term).index()) == Some(&true)
    }

    /// Whether the term applies a function or predicate that is neither a constructor nor of a ring or an order.
    pub fn is_call(&self, term: Term) -> bool {
        !term.is_variable()
            && !self.terms().args(term).is_empty()
            && !self.is_constructed(term)
            && match self.derivation.signature[self.terms().head(term)].origin {
                Origin::Theory(Operator::Select) => true,
                origin => origin.is_open(),
            }
    }

    pub fn is_greater(&self, one: Term, other: Term) -> bool {
        self.precedence.is_greater(self.terms(), one, other)
    }

    pub fn equation(&mut self, sort: Sort, sides: [Term; 2]) -> Term {
        let equality = match sort {
            Sort::BOOLEAN => Symbol::IFF,
            _ => self.derivation.signature.equality(sort),
        };
        self.derivation.terms.apply(equality, &sides)
    }

    pub fn constant(&mut self, sort: Sort, number: u32) -> Term {
        let Derivation {
            signature, terms, ..
        } = &mut self.derivation;
        *self.constants.entry((sort, number)).or_insert_with(|| {
            let constant = terms.apply(signature.introduce([].into(), sort, Origin::Skolem), &[]);
            self.numbers.insert(constant, number);
            constant
        })
    }

    /// The variable that a constant of a case stands for.
    pub fn variable_of(&self, constant: Term) -> Option<Term> {
        self.numbers.get(&constant).copied().map(Term::variable)
    }

    pub fn with_variables(&mut self, term: Term) -> Term {
        let variable =
            &mut |_: &mut Terms, part| self.numbers.get(&part).copied().map(Term::variable);
        self.derivation
            .terms
            .replace(term, &mut TermMap::new(), variable)
    }

    /// The constructor over the constants from `next` on. That is moved past them.
    pub fn construct(&mut self, constructor: Symbol, next: &mut u32) -> Term {
        let sorts = self.derivation.signature[constructor].args.clone();
        let args: Args = (*next..)
            .zip(sorts)
            .map(|(number, sort)| self.constant(sort, number))
            .collect();
        *next += args.len() as u32;
        self.derivation.terms.apply(constructor, &args)
    }

    pub fn put(&mut self, term: Term, values: &TermMap) -> Term {
        let value = &mut |_: &mut Terms, part| values.get(&part).copied();
        self.derivation
            .terms
            .replace(term, &mut TermMap::new(), value)
    }

    /// A law about two constructor terms. `clause` writes it for their equation and their arguments.
    fn law(
        &mut self,
        (law, variant): (Law, usize),
        sides: [Term; 2],
        clause: impl FnOnce(&mut Self, Term, &[(Term, Term, Sort)]) -> (Vec<Literal>, Rule),
    ) -> Premise {
        let heads = sides.map(|side| self.terms().head(side));
        let values = sides.map(|side| self.terms().args(side)).concat();
        if let Some(&step) = self.laws.get(&(law, heads[0], variant)) {
            return Premise {
                step,
                values: values.into(),
            };
        }
        let variables = Vec::from_iter((0..values.len() as u32).map(Term::variable));
        let (left, right) = variables.split_at(self.terms().args(sides[0]).len());
        let info = self.derivation.signature[heads[0]].clone();
        let general =
            [(heads[0], left), (heads[1], right)].map(|it| self.derivation.terms.apply(it.0, it.1));
        let equation = self.equation(info.result, general);
        let pairs = left.iter().zip(right).zip(info.args);
        let (literals, rule) = clause(
            self,
            equation,
            &Vec::from_iter(pairs.map(|((&a, &b), sort)| (a, b, sort))),
        );
        let formula = self.derivation.terms.clause_formula(&literals);
        let step = self.derivation.push(formula, rule);
        self.laws.insert((law, heads[0], variant), step);
        Premise {
            step,
            values: values.into(),
        }
    }

    pub fn distinctness(&mut self, sides: [Term; 2]) -> Premise {
        let other = self.terms().head(sides[1]).index();
        self.law((Law::Distinct, other), sides, |_, equation, _| {
            (
                vec![Literal::new(equation, false)],
                Rule::Datatype(Law::Distinct),
            )
        })
    }

    pub fn injectivity(&mut self, sides: [Term; 2], place: usize) -> Premise {
        self.law((Law::Injective, place), sides, |this, equation, pairs| {
            let (left, right, sort) = pairs[place];
            let parts = this.equation(sort, [left, right]);
            let literals = vec![Literal::new(equation, false), Literal::new(parts, true)];
            (literals, Rule::Datatype(Law::Injective))
        })
    }

    /// The converse of injectivity.
    pub fn congruence(&mut self, sides: [Term; 2]) -> Premise {
        self.law(
            (Law::Injective, usize::MAX),
            sides,
            |this, equation, pairs| {
                let differ =
                    |&(left, right, sort)| Literal::new(this.equation(sort, [left, right]), false);
                let mut literals: Vec<Literal> = pairs.iter().map(differ).collect();
                literals.push(Literal::new(equation, true));
                let inference = Inference::EqualityAxiom;
                (
                    literals,
                    Rule::Infer {
                        inference,
                        premises: [].into(),
                    },
                )
            },
        )
    }

    /// A clause that equates variable 0 with each constructor in turn, over Skolem terms.
    pub fn exhaustiveness(&mut self, sort: Sort) -> StepId {
        let constructors = self.problem.constructors(sort).unwrap_or_default().to_vec();
        let key = (Law::Exhaustive, constructors[0], 0);
        if let Some(&step) = self.laws.get(&key) {
            return step;
        }
        let Derivation {
            signature, terms, ..
        } = &mut self.derivation;
        let formula = exhaustiveness(signature, terms, &constructors);
        let law = self
            .derivation
            .push(formula, Rule::Datatype(Law::Exhaustive));
        let step = super::formulas::skolemized(&mut self.derivation, law).0;
        *self.laws.entry(key).or_insert(step)
    }
}
