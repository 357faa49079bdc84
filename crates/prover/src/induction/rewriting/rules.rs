//! Definitions and lemmas, as conditional rewrite rules and as clauses with triggers.

use super::{Caches, Reason, Reasons, Rewriter, StepWriter, matched};
use crate::induction::formulas::{Branch, Clause};
use crate::induction::workspace::Workspace;
use crate::prepare::renumber;
use crate::terms::arithmetic::Axioms;
use mep_kernel::check::theory_axioms;
use mep_kernel::logic::{Axiom, Inference, Literal, Premise, Rule, StepId, Symbol, Term, TermMap};

/// A larger lemma is left to the other engines.
const MAX_LEMMA: u32 = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Its conditions are worth a case split.
    Definition,
    /// Likewise, but splitting can go on for ever, since no constructor bounds the recursion.
    Unbounded,
    Oriented,
    /// It is used where it makes a term smaller.
    Permutative,
}

pub struct RewriteRule {
    pub left: Term,
    pub right: Term,
    pub conditions: Vec<Literal>,
    pub step: StepId,
    pub variables: usize,
    pub kind: Kind,
}

/// A clause that is instantiated where all terms of one trigger have a match.
pub struct Lemma {
    pub clause: Clause,
    pub step: StepId,
    pub variables: usize,
    pub triggers: Vec<Vec<Term>>,
}

#[derive(Default)]
pub struct Rules {
    /// By symbol, with the definitions first.
    by_head: Vec<Vec<RewriteRule>>,
    pub lemmas: Vec<Lemma>,
    /// So many of the first lemmas say what the names of quantified formulas mean.
    pub unfoldings: usize,
    /// The clauses that gave rules, as they were then.
    sources: Vec<(Clause, StepId)>,
    /// It changes with each new rule.
    pub version: u32,
}

impl Rules {
    /// `steps` has one for each statement of the workspace's problem.
    pub fn new(workspace: &mut Workspace, caches: &mut Caches, steps: &[StepId]) -> Self {
        let mut rules = Self::default();
        let divisions = rules.add_theories(workspace);
        for (symbol, equations) in workspace.program.equations.clone() {
            let branches = equations
                .iter()
                .flat_map(|it| workspace.branches(steps[it.statement], it));
            let branches = branches.collect();
            rules.add_definition(workspace, symbol, branches);
        }
        for &step in steps {
            for direction in workspace.directions(step) {
                rules.add_formula(workspace, caches, direction);
            }
        }
        rules.unfoldings = rules.lemmas.len();
        for (clause, step) in divisions {
            rules.add_clause(workspace, caches, clause, step);
        }
        for (statement, &step) in steps.iter().enumerate() {
            if !workspace.program.definitions.contains(&statement) {
                rules.add_formula(workspace, caches, step);
            }
        }
        rules
    }

    pub fn of(&self, head: Symbol) -> &[RewriteRule] {
        self.by_head.get(head.index()).map_or(&[], Vec::as_slice)
    }

    fn push(
        &mut self,
        workspace: &Workspace,
        [left, right]: [Term; 2],
        conditions: Vec<Literal>,
        step: StepId,
        kind: Kind,
    ) {
        let variables = workspace.identity(step).len();
        let rule = RewriteRule {
            left,
            right,
            conditions,
            step,
            variables,
            kind,
        };
        grown_by(&mut self.by_head, workspace.terms().head(left).index()).push(rule);
        self.version += 1;
    }

    /// Gives the axioms of division, which are lemmas.
    fn add_theories(&mut self, workspace: &mut Workspace) -> Vec<(Clause, StepId)> {
        let mut divisions = Vec::new();
        for symbol in Vec::from_iter(workspace.problem.signature.symbols()) {
            for (axiom, formula) in
                theory_axioms(&workspace.problem, &mut workspace.derivation.terms, symbol)
            {
                let step = workspace.derivation.push(formula, Rule::Axiom(axiom));
                let mut clause = workspace.terms().as_clause(formula).unwrap_or_default();
                match axiom {
                    Axiom::Selector | Axiom::ReadOverWrite | Axiom::ConstantArray => {
                        let sides = clause
                            .pop()
                            .and_then(|last| workspace.terms().sides(last.atom));
                        let conditions = clause.into_iter().map(Literal::negated).collect();
                        self.push(
                            workspace,
                            sides.expect("it is an equation"),
                            conditions,
                            step,
                            Kind::Definition,
                        );
                    }
                    Axiom::Division | Axiom::Remainder => divisions.push((clause, step)),
                    _ => (),
                }
            }
        }
        workspace.axioms = Axioms::of(&workspace.derivation);
        divisions
    }

    fn add_definition(&mut self, workspace: &Workspace, symbol: Symbol, mut branches: Vec<Branch>) {
        let terms = workspace.terms();
        let group = workspace.program.recursion(symbol);
        let is_unbounded = |branch: &Branch| {
            let mut recurses = false;
            for part in branch
                .conditions
                .iter()
                .map(|it| it.atom)
                .chain([branch.value])
            {
                terms.visit_symbols(part, |callee| {
                    recurses |=
                        callee == symbol || group.contains(&callee) && !branch.conditions.is_empty()
                });
            }
            recurses
                && terms
                    .args(branch.call)
                    .iter()
                    .all(|&arg| !workspace.is_constructed(arg))
        };
        branches.retain(|branch| !branch.conditions.is_empty() || !is_unbounded(branch));
        let kind = if branches.iter().any(is_unbounded) {
            Kind::Unbounded
        } else {
            Kind::Definition
        };
        for Branch {
            step,
            conditions,
            call,
            value,
        } in branches
        {
            self.push(workspace, [call, value], conditions, step, kind);
        }
    }

    /// Adds the cases of an axiom or of a proved lemma. False if none says anything new.
    pub fn add_formula(
        &mut self,
        workspace: &mut Workspace,
        caches: &mut Caches,
        parent: StepId,
    ) -> bool {
        let formula = workspace.derivation.formula(parent);
        let before = (self.version, self.lemmas.len());
        for mut clause in workspace.clauses(formula, true).unwrap_or_default() {
            let step = workspace.specialize(parent, &mut clause, workspace.identity(parent));
            self.add_clause(workspace, caches, clause, step);
        }
        before != (self.version, self.lemmas.len())
    }

    /// Adds again each lemma that later rules rewrite, since it would match no normal form.
    pub fn refresh(&mut self, workspace: &mut Workspace, caches: &mut Caches) {
        for place in 0..self.sources.len() {
            let (clause, step) = self.sources[place].clone();
            let mut rewriter = Rewriter::new(workspace, self, caches, Reasons::default());
            let is_hidden = clause
                .iter()
                .any(|literal| rewriter.has_reducible_argument(literal.atom));
            if is_hidden {
                self.sources[place].0.clear();
                self.add_clause(workspace, caches, clause, step);
            }
        }
    }

    fn add_clause(
        &mut self,
        workspace: &mut Workspace,
        caches: &mut Caches,
        clause: Clause,
        step: StepId,
    ) {
        if clause
            .iter()
            .any(|literal| workspace.terms().size(literal.atom) > MAX_LEMMA)
        {
            return;
        }
        let Some((clause, step)) = self.simplified(workspace, caches, clause, step) else {
            return;
        };
        let mut has_rule = false;
        for (place, &literal) in clause.iter().enumerate() {
            let mut conditions = clause.clone();
            conditions.remove(place);
            conditions.iter_mut().for_each(|it| *it = it.negated());
            for (sides, kind) in readings(workspace, literal, &conditions) {
                self.push(workspace, sides, conditions.clone(), step, kind);
                has_rule = true;
            }
        }
        if clause.len() > 1 || !has_rule {
            let triggers = triggers(workspace, &clause);
            let variables = workspace.identity(step).len();
            self.lemmas.push(Lemma {
                clause: clause.clone(),
                step,
                variables,
                triggers,
            });
        }
        self.sources.push((clause, step));
    }

    /// The clause with `X ≠ t` solved and its terms in normal form. None if the rules so far show it.
    fn simplified(
        &self,
        workspace: &mut Workspace,
        caches: &mut Caches,
        mut clause: Clause,
        mut step: StepId,
    ) -> Option<(Clause, StepId)> {
        while let Some(place) = clause
            .iter()
            .position(|&it| workspace.terms().solution(it).is_some())
        {
            let (variable, value) = workspace.terms().solution(clause.remove(place))?;
            let mut values = workspace.identity(step);
            values[variable.index()] = value;
            let terms = &mut workspace.derivation.terms;
            clause
                .iter_mut()
                .for_each(|it| it.atom = terms.substitute(it.atom, &values));
            step = renumbered(workspace, &mut clause, step, values);
        }
        let mut rewriter = Rewriter::new(workspace, self, caches, Reasons::default());
        let mut reason = Reason::NONE;
        let mut normal = Vec::new();
        for &literal in &clause {
            let (atom, why) = rewriter.normalize(literal.atom);
            reason = rewriter.reasons.both(reason, why);
            if atom == rewriter.workspace.truth(literal.positive) {
                return None;
            } else if atom != rewriter.workspace.truth(!literal.positive) {
                normal.push(Literal { atom, ..literal });
            }
        }
        if normal == clause {
            return Some((clause, step));
        }
        let reason = rewriter.reasons.with(reason, step.into());
        let reasons = rewriter.reasons;
        step = StepWriter::new(&reasons, &mut workspace.derivation, None, TermMap::new())
            .conclude(&normal, reason);
        Some((normal, step)).filter(|(normal, _)| !normal.is_empty())
    }
}

fn grown_by(table: &mut Vec<Vec<RewriteRule>>, index: usize) -> &mut Vec<RewriteRule> {
    table.resize_with(table.len().max(index + 1), Vec::new);
    &mut table[index]
}

/// Derives a clause from an instance of its parent.
fn renumbered(
    workspace: &mut Workspace,
    clause: &mut [Literal],
    step: StepId,
    mut values: Vec<Term>,
) -> StepId {
    let atoms = clause.iter_mut().map(|literal| &mut literal.atom);
    renumber(&mut workspace.derivation.terms, atoms.chain(&mut values));
    let premise = Premise {
        step,
        values: values.into(),
    };
    workspace
        .derivation
        .infer(Inference::Simplification, clause, vec![premise])
}

/// The ways to use one literal of a lemma for rewriting.
fn readings(
    workspace: &Workspace,
    literal: Literal,
    conditions: &[Literal],
) -> Vec<([Term; 2], Kind)> {
    let terms = workspace.terms();
    let mut readings = Vec::new();
    match terms.sides(literal.atom) {
        Some([left, right]) if literal.positive => {
            for [left, right] in [[left, right], [right, left]] {
                let is_rewritable = workspace.is_call(left)
                    || !left.is_variable()
                        && terms.args(left).is_empty()
                        && !workspace.is_constructed(left)
                        && terms.number(left).is_none();
                if is_rewritable && is_reduction(workspace, left, right) {
                    readings.push(([left, right], Kind::Oriented));
                } else if is_rewritable && !is_reduction(workspace, right, left) {
                    readings.push(([left, right], Kind::Permutative));
                }
            }
        }
        _ => readings.push((
            [literal.atom, workspace.truth(literal.positive)],
            Kind::Oriented,
        )),
    }
    readings.retain(|&([left, right], _)| {
        let is_covered = |part: Term| terms.variable_mask(part) & !terms.variable_mask(left) == 0;
        let is_lighter = |condition: &Literal| {
            let sides = terms
                .sides(condition.atom)
                .map_or(vec![condition.atom], Vec::from);
            is_covered(condition.atom)
                && !sides
                    .iter()
                    .any(|&side| side == left || workspace.is_greater(side, left))
        };
        let has_call = workspace.is_call(left)
            || conditions.is_empty()
            || terms.args(left).iter().any(|&it| workspace.is_call(it));
        is_covered(right) && has_call && conditions.iter().all(is_lighter)
    });
    readings
}

/// A call should give way to a constructor, whatever the order says, unless that would loop.
pub fn is_reduction(workspace: &Workspace, left: Term, right: Term) -> bool {
    let terms = workspace.terms();
    let gives_way = |call: Term, value: Term| {
        let mut loops = terms.variable_mask(value) & !terms.variable_mask(call) != 0;
        terms.visit(value, |part| {
            loops |= matched(terms, call, part, 0).is_some()
        });
        workspace.is_constructed(value) && !loops
    };
    if workspace.is_call(left) && gives_way(left, right) {
        return true;
    }
    workspace.is_greater(left, right) && !(workspace.is_call(right) && gives_way(right, left))
}

/// The outermost calls of a term that have variables.
pub fn outer_calls(workspace: &Workspace, term: Term, calls: &mut Vec<Term>) {
    if workspace.is_call(term) {
        if !term.is_ground() && !calls.contains(&term) {
            calls.push(term);
        }
    } else if !term.is_variable() {
        for &part in workspace.terms().args(term) {
            outer_calls(workspace, part, calls);
        }
    }
}

/// Each greatest call, with one or two others if it lacks some variables.
fn triggers(workspace: &Workspace, clause: &[Literal]) -> Vec<Vec<Term>> {
    let terms = workspace.terms();
    let mut calls = Vec::new();
    let mut wanted = 0;
    for literal in clause {
        outer_calls(workspace, literal.atom, &mut calls);
        wanted |= terms.variable_mask(literal.atom);
    }
    let mut triggers = Vec::new();
    for &first in &calls {
        if calls
            .iter()
            .any(|&other| workspace.is_greater(other, first))
        {
            continue;
        }
        for start in 0..calls.len() {
            let mut trigger = vec![first];
            let mut bound = terms.variable_mask(first);
            for &call in calls[start..].iter().chain(&calls[..start]) {
                if terms.variable_mask(call) & !bound != 0 {
                    bound |= terms.variable_mask(call);
                    trigger.push(call);
                }
            }
            if bound == wanted && !triggers.contains(&trigger) {
                triggers.push(trigger);
            }
        }
    }
    triggers
}
