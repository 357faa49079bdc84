//! The tableau's options.

use crate::prepare::{Equality, NumberFacts};
use mep_base::{choice, options};

choice! {
    pub enum Bound {
        /// The length of a branch.
        Depth,
        /// The number of goals in the whole tableau.
        Inferences,
        /// A step costs its branch as much as the goals that it opens.
        Length,
        /// Like `Length`, and a goal's share shrinks with what its siblings took.
        Weighted,
    }
}

choice! {
    pub enum Start {
        /// The goal's clauses, and then the negative ones.
        Goal,
        Negative,
        Positive,
    }
}

choice! {
    pub enum Cut {
        None,
        /// meanCoP's REX: a solved extension keeps its subproof, but other clauses may be tried.
        Exclusive,
        /// leanCoP's: a solved goal is never retried.
        Inclusive,
    }
}

choice! {
    pub enum Order {
        Written,
        /// The most instantiated literal first.
        Static,
        /// The goal with the fewest alternatives first.
        Dynamic,
    }
}

choice! {
    pub enum Folding {
        None,
        /// A solved goal closes its copies.
        Identical,
        /// A solved goal closes the goals that unify with it.
        Unifiable,
    }
}

choice! {
    /// What the SAT solver does for the search.
    pub enum Sat {
        None,
        /// It gets the tableau's instances, and may refute them.
        Refute,
        /// A goal is passed over if it has no variables and the solver's model makes it false.
        Ground,
        /// A goal is passed over if its ground instance is false in all models.
        Fixed,
        /// A goal is passed over if its ground instance is false in the solver's model.
        Model,
    }
}

choice! {
    /// Which equations rewrite a goal in one step.
    pub enum Rewriting {
        None,
        /// Those that do not make it larger.
        Oriented,
        Both,
        /// Like `Oriented`, and a unit that matches and makes it smaller is the only step, which is incomplete.
        Eager,
    }
}

options! {
    /// How a connection tableau is searched.
    pub struct TableauOptions {
        /// What iterative deepening bounds.
        bound: Bound = [depth, inferences, length, weighted],
        /// A goal may have this many symbols more than the largest input atom, plus the bound; 0 is no limit.
        size: u32 = [0, 1, 4, 10, 30],
        /// The clauses that a tableau starts with.
        start: Start = [goal, negative, positive],
        /// Restricted backtracking, which is incomplete.
        cut: Cut = [none, exclusive, inclusive],
        /// The order of a clause's goals.
        order: Order = [dynamic, static, written],
        /// No literal occurs twice on a branch.
        regularity: bool = [true, false],
        /// No clause instance is a tautology.
        tautology: bool = [true, false],
        /// No clause instance is subsumed by a unit clause.
        subsumption: bool = [true, false],
        /// Anti-lemmas: a goal is not solved again by an instance of a solution that failed.
        failures: bool = [true, false],
        /// Folding up: solved goals serve as lemmas.
        folding: Folding = [identical, none, unifiable],
        /// Seeds a random order of alternatives; 0 keeps short clauses first.
        shuffle: u32 = [0, 1, 2],
        /// The form of the equality axioms.
        equality: Equality = [places, symbols, reflexivity],
        /// Which equations rewrite a goal in one step.
        rewrite: Rewriting = [none, oriented, both, eager],
        /// A clause takes more of the bound if a trained network finds it unlikely: this percentage of its cost.
        guidance: u32 = [0, 30, 60, 100, 200],
        /// The facts about numbers.
        numbers: NumberFacts = [order, numerals, ring],
        /// What the SAT solver does for the search.
        sat: Sat = [none, refute, ground, fixed, model],
        /// With the solver, a start clause is left after this many inferences; 0 is never.
        restart: u32 = [0, 30, 100, 300, 1000, 10000],
        /// With the solver, the bound grows when a round gives fewer new instances than this, per thousand inferences.
        deepen: u32 = [1, 10, 30, 100, 300],
        /// With the solver, unbound variables stand for the goal's commonest constant instead of a new one.
        anchor: bool = [true, false],
    }
}
