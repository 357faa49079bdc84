//! Clause splitting through the SAT solver: AVATAR (Voronkov, 2014).
//!
//! A component is switched on only while a split clause needs it. A ground literal is its own
//! name, and any other component gets a defined one, so the kernel needs no rule for splitting.

use super::clauses::{Assertions, ClauseId, Kept, Recipe};
use super::store::Store;
use crate::engines::ground::derive_refutation;
use crate::engines::smt::GroundTheories;
use crate::prepare::{renumber, skolemize};
use hashbrown::HashMap;
use mep_base::grown;
use mep_base::sat::{Lit, Solver};
use mep_kernel::logic::{
    Clause, Derivation, FreeVariables, Inference, Literal, Origin, Premise, Rule, Sort, Step,
    StepId, Symbol, Term, Terms,
};
use smallvec::SmallVec;

const CONFLICTS_PER_CALL: u64 = 2_000;
/// The tag of the first split clause.
const FIRST_TAG: u32 = GroundTheories::FIRST_FREE_TAG;

#[derive(Clone, Default)]
struct Component {
    /// The clause that assumes it.
    clause: Option<ClauseId>,
    is_on: bool,
    /// The clauses in use that assert it.
    dependents: Vec<ClauseId>,
    /// Places in `Splitter::suspended`.
    suspensions: Vec<usize>,
}

/// What a variable of the solver stands for.
#[derive(Clone, Copy)]
struct Atom {
    term: Term,
    /// The literal that says that it holds.
    name: Lit,
    /// None for a ground atom of the problem.
    definition: Option<StepId>,
}

/// A clause of the solver.
struct SplitClause {
    step: StepId,
    assertions: Assertions,
    components: SmallVec<[Lit; 4]>,
    /// By component: the clause's variable for each of the component's.
    variables: Vec<Vec<Term>>,
}

pub(super) struct Splitter {
    solver: Solver,
    /// With them this is AVATAR modulo theories (Reger, Bjørner, Suda and Voronkov, 2016).
    theories: Option<Box<GroundTheories>>,
    /// From a component's formula, or from a ground atom.
    names: HashMap<Term, Lit>,
    /// By variable.
    atoms: Vec<Option<Atom>>,
    /// By literal.
    components: Vec<Component>,
    clauses: Vec<SplitClause>,
    /// What is redundant only while some components are on.
    suspended: Vec<Option<Recipe>>,
    /// Whether some split clause has no component on, or the theories have a new fact to look at.
    pub is_unsatisfied: bool,
    /// Whether the components that are on contradict each other.
    pub is_contradictory: bool,
    own_work: u64,
}

/// What a new model changes.
#[derive(Default)]
pub(super) struct Switches {
    pub withdrawn: Vec<ClauseId>,
    pub resumed: Vec<Recipe>,
}

/// Literals that share variables.
struct Group {
    variable_mask: u32,
    literals: SmallVec<[Literal; 4]>,
}

/// The literals, in groups that share no variable. Masks may join groups that could be apart.
fn partition(terms: &Terms, literals: &[Literal]) -> SmallVec<[Group; 4]> {
    let mut groups = SmallVec::<[Group; 4]>::new();
    for &literal in literals {
        let mut group = Group {
            variable_mask: terms.variable_mask(literal.atom),
            literals: SmallVec::from_slice(&[literal]),
        };
        while group.variable_mask != 0
            && let Some(place) = groups
                .iter()
                .position(|other| other.variable_mask & group.variable_mask != 0)
        {
            let other = groups.remove(place);
            group.variable_mask |= other.variable_mask;
            group.literals.extend(other.literals);
        }
        groups.push(group);
    }
    groups
}

pub(super) fn is_splittable(terms: &Terms, literals: &[Literal]) -> bool {
    literals.len() > 1 && partition(terms, literals).len() > 1
}

impl SplitClause {
    fn literals(&self) -> Vec<Lit> {
        let denials = self.assertions.iter().map(|&assertion| !assertion);
        denials.chain(self.components.iter().copied()).collect()
    }
}

impl Splitter {
    pub fn new(theories: Option<GroundTheories>) -> Self {
        Self {
            theories: theories.map(Box::new),
            solver: Solver::with_log(),
            names: HashMap::new(),
            atoms: Vec::new(),
            components: Vec::new(),
            clauses: Vec::new(),
            suspended: Vec::new(),
            is_unsatisfied: false,
            is_contradictory: false,
            own_work: 0,
        }
    }

    pub fn work(&self) -> u64 {
        self.own_work
            + self.solver.work()
            + self.theories.as_deref().map_or(0, GroundTheories::work)
    }

    pub fn count(&self) -> usize {
        self.clauses.len()
    }

    pub fn meaning(&self, literal: Lit) -> Literal {
        let atom = self.atom(literal);
        Literal::new(atom.term, atom.name == literal)
    }

    fn atom(&self, literal: Lit) -> Atom {
        self.atoms[literal.variable()].expect("a literal of a clause has an atom")
    }

    fn component(&mut self, name: Lit) -> &mut Component {
        grown(&mut self.components, name.index())
    }

    pub fn are_on(&self, assertions: &[Lit]) -> bool {
        assertions
            .iter()
            .all(|name| self.components[name.index()].is_on)
    }

    fn is_any_on(&self, names: &[Lit]) -> bool {
        names.iter().any(|name| self.components[name.index()].is_on)
    }

    pub fn note_dependent(&mut self, clause: ClauseId, assertions: &[Lit]) {
        for &name in assertions {
            self.component(name).dependents.push(clause);
        }
    }

    /// Puts a recipe aside until one of these components goes off.
    pub fn suspend(&mut self, recipe: Recipe, names: &[Lit]) {
        if !names.is_empty() {
            let place = self.suspended.len();
            self.suspended.push(Some(recipe));
            for &name in names {
                self.component(name).suspensions.push(place);
            }
        }
    }

    /// Hands the solver a clause that is empty or has several components.
    pub fn split(&mut self, store: &mut Store, id: ClauseId) {
        let derivation = &mut store.derivation;
        let kept = &mut store.kept;
        let Kept {
            step,
            level,
            from_goal,
            leaves,
            ..
        } = kept[id];
        let assertions = kept[id].assertions.clone();
        let mut split = SplitClause {
            step,
            assertions,
            components: SmallVec::new(),
            variables: Vec::new(),
        };
        for group in partition(&derivation.terms, &kept[id].literals) {
            let mut literals = group.literals;
            let terms = &mut derivation.terms;
            literals.sort_by_key(|literal| (literal.key(terms), terms.size(literal.atom)));
            let variables = renumber(terms, literals.iter_mut().map(|literal| &mut literal.atom));
            let name = self.name(derivation, &literals, variables.len());
            if self.component(name).clause.is_none() {
                let step = self.assume(derivation, name, &literals, variables.len());

                let clause = Clause {
                    literals: literals[..].into(),
                    variables: variables.len() as u32,
                    step,
                    from_goal,
                };
                let assertions = Assertions::from_slice(&[name]);
                let mut clause = Kept::new(&derivation.terms, clause, assertions);
                clause.level = level;
                clause.leaves = leaves;
                self.component(name).clause = Some(kept.push(clause));
            }
            split.components.push(name);
            split.variables.push(variables);
            self.own_work += 60;
        }
        self.is_unsatisfied |= !self.is_any_on(&split.components);
        self.is_contradictory |= split.components.is_empty();
        self.add(split);
    }

    /// Tells the solver of a ground unit clause, if it knows the atom or has theories to use it in.
    pub fn note_unit(&mut self, derivation: &mut Derivation, clause: &Kept) {
        let &[literal] = &*clause.literals else {
            return;
        };
        if clause.variables > 0 {
            return;
        }
        let is_known = self
            .names
            .contains_key(&derivation.terms.oriented(literal.atom));
        if !is_known && self.theories.is_none() {
            return;
        }
        let name = self.name(derivation, &[literal], 0);
        if clause.assertions.contains(&name) {
            return;
        }
        self.component(!name);
        // The clause is false if the opposite unit is asserted.
        self.add(SplitClause {
            step: clause.step,
            assertions: clause.assertions.iter().copied().chain([!name]).collect(),
            components: SmallVec::new(),
            variables: Vec::new(),
        });
        self.is_unsatisfied |= self.theories.is_some();
    }

    fn add(&mut self, split: SplitClause) {
        self.solver
            .add_clause(&split.literals(), FIRST_TAG + self.clauses.len() as u32);
        self.clauses.push(split);
    }

    fn name(&mut self, derivation: &mut Derivation, literals: &[Literal], variables: usize) -> Lit {
        let terms = &mut derivation.terms;
        let (key, positive) = if variables == 0 {
            (terms.oriented(literals[0].atom), literals[0].positive)
        } else {
            (terms.clause_formula(literals), true)
        };
        if let Some(name) = self.names.get(&key) {
            return name.apply_sign(positive);
        }
        let name = match &mut self.theories {
            Some(theories) if variables == 0 => theories.literal(&mut self.solver, derivation, key),
            _ => self.solver.new_variable(),
        };
        *grown(&mut self.atoms, name.variable()) = Some(match variables {
            0 => Atom {
                term: key,
                name,
                definition: None,
            },
            _ => define(derivation, key, variables, name),
        });
        self.names.insert(key, name);
        name.apply_sign(positive)
    }

    /// The step that says that the name implies the component.
    fn assume(
        &self,
        derivation: &mut Derivation,
        name: Lit,
        literals: &[Literal],
        variables: usize,
    ) -> StepId {
        let literals = [literals, &[self.meaning(!name)]].concat();
        let Some(parent) = self.atom(name).definition else {
            return derivation.infer(Inference::Splitting, &literals, Vec::new());
        };
        let formula = derivation.terms.clause_formula(&literals);
        derivation.push(
            formula,
            Rule::Clausify {
                parent,
                variables: (0..variables as u32).map(Term::variable).collect(),
            },
        )
    }

    /// Looks for a new model. None if there is none, or none yet.
    pub fn switch(&mut self) -> Option<Switches> {
        let has_model = match &mut self.theories {
            Some(theories) => theories.solve(&mut self.solver, CONFLICTS_PER_CALL),
            None => self.solver.solve(&[], CONFLICTS_PER_CALL) == Some(true),
        };
        if !has_model {
            return None;
        }
        self.is_unsatisfied = false;
        self.is_contradictory = false;
        let mut switches = Switches::default();
        self.switch_off(&mut switches);
        while self.switch_on(&mut switches) {}
        Some(switches)
    }

    /// Switches off the components that are false in the model.
    fn switch_off(&mut self, switches: &mut Switches) {
        for (index, component) in self.components.iter_mut().enumerate() {
            if component.is_on && !self.solver.value(Lit::from_index(index)) {
                component.is_on = false;
                switches.withdrawn.append(&mut component.dependents);
                for place in component.suspensions.drain(..) {
                    switches.resumed.extend(self.suspended[place].take());
                }
            }
        }
    }

    /// Switches on a true component of each clause that needs one. Returns whether any did.
    fn switch_on(&mut self, switches: &mut Switches) -> bool {
        self.own_work += (self.clauses.len() + self.components.len() / 4) as u64;
        let mut has_switched = false;
        for clause in &self.clauses {
            if !self.is_any_on(&clause.components)
                && self.are_on(&clause.assertions)
                && let Some(name) = clause
                    .components
                    .iter()
                    .find(|&&name| self.solver.value(name))
            {
                let component = &mut self.components[name.index()];
                component.is_on = true;
                switches.resumed.extend(component.clause.map(Recipe::Copy));
                has_switched = true;
            }
        }
        has_switched
    }

    /// Derives falsity, if the split clauses have no model.
    pub fn refutation(&self, derivation: &mut Derivation) -> Option<StepId> {
        if !self.solver.is_refuted() {
            return None;
        }
        let mut counterexamples = HashMap::new();
        let meaning = |_: &mut Derivation, name| self.meaning(name);
        let justify = |derivation: &mut Derivation, tag: u32| match &self.theories {
            Some(theories) if tag < FIRST_TAG => theories.justify(tag, derivation),
            _ => {
                let split = &self.clauses[(tag - FIRST_TAG) as usize];
                self.justify(derivation, split, &mut counterexamples).into()
            }
        };
        let lemmas = self.solver.refutation();
        Some(derive_refutation(&lemmas, derivation, meaning, justify))
    }

    /// The step that has a split clause's names in the place of its components.
    fn justify(
        &self,
        derivation: &mut Derivation,
        split: &SplitClause,
        counterexamples: &mut HashMap<Lit, Counterexample>,
    ) -> StepId {
        let mut values = Vec::new();
        let mut premises = Vec::new();
        for (&name, variables) in split.components.iter().zip(&split.variables) {
            let Some(definition) = self.atom(name).definition else {
                continue;
            };
            let counterexample = counterexamples
                .entry(name)
                .or_insert_with(|| Counterexample::new(derivation, definition));
            premises.extend(counterexample.steps.iter().map(|&step| Premise::from(step)));
            for (variable, &witness) in variables.iter().zip(&counterexample.witnesses) {
                values.resize(values.len().max(variable.index() + 1), Term::NONE);
                values[variable.index()] = witness;
            }
        }
        if premises.is_empty() {
            return split.step;
        }
        premises.push(Premise {
            step: split.step,
            values: values.into(),
        });
        let names = split.literals().into_iter();
        let literals: Vec<Literal> = names.map(|name| self.meaning(name)).collect();
        derivation.infer(Inference::Splitting, &literals, premises)
    }
}

/// A new atom `p`, with the definition `p <=> ∀X̄ C` for a component C.
fn define(derivation: &mut Derivation, component: Term, variables: usize, name: Lit) -> Atom {
    let terms = &mut derivation.terms;
    let symbol = derivation
        .signature
        .introduce([].into(), Sort::BOOLEAN, Origin::Definition);
    let term = terms.apply(symbol, &[]);
    let variables: Vec<Term> = (0..variables as u32).map(Term::variable).collect();
    let closure = terms.quantify(Symbol::FORALL, &variables, component);
    let formula = terms.apply(Symbol::IFF, &[term, closure]);
    let definition = StepId(derivation.steps.len() as u32);
    derivation.steps.push(Step {
        formula,
        rule: Rule::Define,
    });
    Atom {
        term,
        name,
        definition: Some(definition),
    }
}

/// What makes C false unless `p`, given `p <=> ∀X̄ C`.
struct Counterexample {
    /// Skolem constants for X̄.
    witnesses: Vec<Term>,
    /// For each literal of C: that it fails of the witnesses unless `p`.
    steps: Vec<StepId>,
}

impl Counterexample {
    fn new(derivation: &mut Derivation, definition: StepId) -> Self {
        let &[name, closure] = derivation.terms.args(derivation.formula(definition)) else {
            unreachable!("a definition has two sides")
        };
        let terms = &mut derivation.terms;
        let (variables, body) = terms.binder(closure);
        let variables = variables.to_vec();
        let literals = terms.as_clause(body).expect("a component is a clause");
        let denials: Vec<Term> = literals
            .iter()
            .map(|literal| terms.literal_formula(literal.negated()))
            .collect();
        let conjunction = terms.junction(Symbol::AND, &denials);
        let failure = terms.quantify(Symbol::EXISTS, &variables, conjunction);
        let alternative = terms.apply(Symbol::OR, &[name, failure]);
        let sorts = terms.variable_sorts(&derivation.signature, [body]);
        let parent = derivation.push(alternative, Rule::Normalize(definition));
        let free = &mut FreeVariables::default();
        let (formula, witnesses) = skolemize(derivation, free, &sorts, alternative);
        let rule = Rule::Skolemize {
            parent,
            witnesses: witnesses[..].into(),
        };
        let parent = derivation.push(formula, rule);
        let mut steps = Vec::new();
        for denial in denials {
            let instance = derivation.terms.substitute(denial, &witnesses);
            let clause = derivation.terms.apply(Symbol::OR, &[name, instance]);
            let variables = [].into();
            steps.push(derivation.push(clause, Rule::Clausify { parent, variables }));
        }
        Self { witnesses, steps }
    }
}
