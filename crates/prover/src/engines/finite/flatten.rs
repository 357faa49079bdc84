//! Shallow clauses with few variables, over inferred sorts (Claessen and Sörensson, 2003).

use crate::prepare::ClauseSet;
use hashbrown::HashMap;
use mep_base::deep;
use mep_kernel::logic::{Literal, Sort, Term, Terms};

/// A predicate, or the graph of a function, whose last column is then the value.
#[derive(Clone, Default)]
pub(super) struct Relation {
    /// An inferred sort for each column.
    pub columns: Vec<usize>,
    pub is_function: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct FlatLiteral {
    /// None for an equation between two variables.
    pub relation: Option<usize>,
    pub positive: bool,
    pub variables: Vec<usize>,
}

pub(super) struct FlatClause {
    pub literals: Vec<FlatLiteral>,
    /// The inferred sort of each variable.
    pub sorts: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct InferredSort {
    pub declared: Sort,
    /// Whether an element can always be added: true unless a variable is equated.
    pub is_monotonic: bool,
}

/// The first relations are the signature's symbols; those that no clause has are None.
pub(super) struct FlatProblem {
    pub relations: Vec<Option<Relation>>,
    pub clauses: Vec<FlatClause>,
    pub sorts: Vec<InferredSort>,
}

/// Builds clauses over places, which are variables and columns, and joins the places that must have one sort.
struct Flattener<'a> {
    set: &'a ClauseSet,
    relations: Vec<Option<Relation>>,
    clauses: Vec<Vec<FlatLiteral>>,
    /// By place: its parent in a union-find forest, and what is known of its sort.
    places: Vec<(usize, InferredSort)>,
    /// Constants that name ground terms, which saves variables.
    names: HashMap<Term, usize>,
}

/// One clause in the making.
#[derive(Default)]
struct Draft {
    literals: Vec<FlatLiteral>,
    places: HashMap<Term, usize>,
}

impl FlatProblem {
    pub fn new(set: &ClauseSet) -> Self {
        let relations = vec![None; set.derivation.signature.count()];
        let mut flattener = Flattener {
            set,
            relations,
            clauses: Vec::new(),
            places: Vec::new(),
            names: HashMap::new(),
        };
        set.clauses
            .iter()
            .for_each(|clause| flattener.clause(&clause.literals));
        flattener.separate_objects();
        flattener.finish()
    }
}

impl<'a> Flattener<'a> {
    fn terms(&self) -> &'a Terms {
        &self.set.derivation.terms
    }

    fn place(&mut self, declared: Sort) -> usize {
        self.places.push((
            self.places.len(),
            InferredSort {
                declared,
                is_monotonic: true,
            },
        ));
        self.places.len() - 1
    }

    fn root(&mut self, mut place: usize) -> usize {
        while self.places[place].0 != place {
            self.places[place].0 = self.places[self.places[place].0].0;
            place = self.places[place].0;
        }
        place
    }

    fn join(&mut self, one: usize, other: usize) {
        let one = self.root(one);
        let other = self.root(other);
        self.places[one.max(other)].0 = one.min(other);
    }

    fn literal(&mut self, relation: usize, positive: bool, variables: Vec<usize>) -> FlatLiteral {
        if self.relations[relation].is_none() {
            let signature = &self.set.derivation.signature;
            let is_function = relation >= signature.count()
                || signature[signature.symbol(relation)].is_function();
            let columns = variables
                .iter()
                .map(|&variable| self.place(self.places[variable].1.declared))
                .collect();
            self.relations[relation] = Some(Relation {
                columns,
                is_function,
            });
        }
        for (column, &variable) in variables.iter().enumerate() {
            self.join(
                self.relations[relation]
                    .as_ref()
                    .map_or(variable, |relation| relation.columns[column]),
                variable,
            );
        }
        FlatLiteral {
            relation: Some(relation),
            positive,
            variables,
        }
    }

    /// The relation and the arguments of an application.
    fn application(&mut self, term: Term, draft: &mut Draft) -> (usize, Vec<usize>) {
        let head = self.terms().head(term);
        let args = self.terms().args(term);
        let sorts = &self.set.derivation.signature[head].args;
        (
            head.index(),
            deep(|| {
                args.iter()
                    .zip(sorts)
                    .map(|(&arg, &sort)| self.variable(arg, sort, draft))
                    .collect()
            }),
        )
    }

    /// Like `application` for a term, but a ground one is first given a name.
    fn named(&mut self, term: Term, sort: Sort, draft: &mut Draft) -> (usize, Vec<usize>) {
        if !term.is_ground() || self.terms().args(term).is_empty() {
            return self.application(term, draft);
        }
        if !self.names.contains_key(&term) {
            let mut definition = Draft::default();
            let value = self.place(sort);
            let (function, args) = self.application(term, &mut definition);
            let name = self.relations.len();
            self.relations.push(None);
            definition.literals.extend([
                self.literal(function, true, [args, vec![value]].concat()),
                self.literal(name, false, vec![value]),
            ]);
            self.clauses.push(definition.literals);
            self.names.insert(term, name);
        }
        (self.names[&term], Vec::new())
    }

    /// The place that stands for a term in this clause.
    fn variable(&mut self, term: Term, sort: Sort, draft: &mut Draft) -> usize {
        if let Some(&place) = draft.places.get(&term) {
            return place;
        }
        let place = self.place(sort);
        self.equate(term, sort, place, false, draft);
        draft.places.insert(term, place);
        place
    }

    fn equate(&mut self, term: Term, sort: Sort, place: usize, positive: bool, draft: &mut Draft) {
        if !term.is_variable() {
            let (function, args) = self.named(term, sort, draft);
            draft
                .literals
                .push(self.literal(function, positive, [args, vec![place]].concat()));
        }
    }

    fn clause(&mut self, literals: &[Literal]) {
        let mut draft = Draft::default();
        let mut literals = literals.to_vec();
        // Disequations go first, so that both their sides can share a variable.
        literals
            .sort_by_key(|literal| (self.terms().sides(literal.atom).is_none(), literal.positive));
        for literal in literals {
            let Some(mut sides) = self.terms().sides(literal.atom) else {
                let (predicate, args) = self.application(literal.atom, &mut draft);
                draft
                    .literals
                    .push(self.literal(predicate, literal.positive, args));
                continue;
            };
            let sort = self.set.derivation.signature[self.terms().head(literal.atom)].args[0];
            sides.sort_by_key(|side| (!side.is_variable(), !draft.places.contains_key(side)));
            let first = self.variable(sides[0], sort, &mut draft);
            self.places[first].1.is_monotonic &= !(literal.positive && sides[0].is_variable());
            if !sides[1].is_variable() {
                self.equate(sides[1], sort, first, literal.positive, &mut draft);
                draft
                    .places
                    .extend((!literal.positive).then_some((sides[1], first)));
            } else {
                let second = self.variable(sides[1], sort, &mut draft);
                self.join(first, second);
                draft.literals.push(FlatLiteral {
                    relation: None,
                    positive: literal.positive,
                    variables: vec![first, second],
                });
            }
        }
        self.clauses.push(draft.literals);
    }

    /// Distinct objects differ, and so do numerals.
    fn separate_objects(&mut self) {
        let signature = &self.set.derivation.signature;
        let is_object = |&index: &usize| signature[signature.symbol(index)].origin.is_object();
        let sort_of = |index: usize| signature[signature.symbol(index)].result;
        let objects: Vec<usize> = (0..signature.count()).filter(is_object).collect();
        for (count, &second) in objects.iter().enumerate() {
            let sort = sort_of(second);
            for &first in objects[..count]
                .iter()
                .filter(|&&first| sort_of(first) == sort)
            {
                let value = self.place(sort);
                let literals =
                    [first, second].map(|object| self.literal(object, false, vec![value]));
                self.clauses.push(literals.into());
            }
        }
    }

    fn finish(mut self) -> FlatProblem {
        let mut sorts = Vec::<InferredSort>::new();
        let mut sort_of = Vec::new();
        for place in 0..self.places.len() {
            let root = self.root(place);
            sort_of.push(if root == place {
                sorts.len()
            } else {
                sort_of[root]
            });
            sorts.extend((root == place).then(|| self.places[place].1.clone()));
            sorts[sort_of[place]].is_monotonic &= self.places[place].1.is_monotonic;
        }
        self.relations
            .iter_mut()
            .flatten()
            .flat_map(|relation| &mut relation.columns)
            .for_each(|column| *column = sort_of[*column]);
        let mut problem = FlatProblem {
            relations: self.relations,
            clauses: Vec::new(),
            sorts,
        };
        self.clauses
            .into_iter()
            .for_each(|literals| problem.add_split(literals, &sort_of));
        problem
    }
}

impl FlatProblem {
    /// Splits off the literals of the variable with the fewest neighbours, for as long as that saves a variable.
    fn add_split(&mut self, mut literals: Vec<FlatLiteral>, sort_of: &[usize]) {
        /// Choosing a variable is quadratic, so only the first few are considered.
        const CONSIDERED: usize = 40;
        /// A longer clause would take long to split, and is left to make all sizes but one too costly.
        const MAX_LITERALS: usize = 600;
        while literals.len() <= MAX_LITERALS {
            let all = variables_of(literals.iter());
            let neighbours = |variable: &usize| {
                variables_of(
                    literals
                        .iter()
                        .filter(|literal| literal.variables.contains(variable)),
                )
            };
            let Some(group) = all
                .iter()
                .take(CONSIDERED)
                .map(neighbours)
                .min_by_key(Vec::len)
                .filter(|group| group.len() < all.len())
            else {
                break;
            };
            let (mut inside, outside): (Vec<_>, Vec<_>) =
                literals.into_iter().partition(|literal| {
                    literal
                        .variables
                        .iter()
                        .all(|variable| group.contains(variable))
                });
            let shared: Vec<usize> = variables_of(outside.iter())
                .into_iter()
                .filter(|variable| group.contains(variable))
                .collect();
            let link = |positive| FlatLiteral {
                relation: Some(self.relations.len()),
                positive,
                variables: shared.clone(),
            };
            inside.push(link(true));
            literals = outside;
            literals.push(link(false));
            self.relations.push(Some(Relation {
                columns: shared.iter().map(|&variable| sort_of[variable]).collect(),
                is_function: false,
            }));
            self.add(inside, sort_of);
        }
        self.add(literals, sort_of);
    }

    fn add(&mut self, mut literals: Vec<FlatLiteral>, sort_of: &[usize]) {
        let places = variables_of(literals.iter());
        for variable in literals
            .iter_mut()
            .flat_map(|literal| &mut literal.variables)
        {
            *variable = places.partition_point(|place| place < variable);
        }
        self.clauses.push(FlatClause {
            literals,
            sorts: places.iter().map(|&place| sort_of[place]).collect(),
        });
    }
}

fn variables_of<'a>(literals: impl Iterator<Item = &'a FlatLiteral>) -> Vec<usize> {
    let mut variables: Vec<usize> = literals
        .flat_map(|literal| &literal.variables)
        .copied()
        .collect();
    variables.sort_unstable();
    variables.dedup();
    variables
}
