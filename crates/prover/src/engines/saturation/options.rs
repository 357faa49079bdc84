//! The options of bottom-up search.

use mep_base::{choice, options};

choice! {
    pub enum OrderKind {
        Kbo,
        Lpo,
    }
}

choice! {
    /// Which symbols are large in the term ordering.
    pub enum Precedence {
        Rare,
        Frequent,
        Arity,
        /// Unary ones, and then by arity.
        Unary,
        /// Those that the goal has.
        Goal,
        /// Those far from the goal.
        Far,
        /// Those that are introduced late, as defined ones tend to be.
        Late,
    }
}

choice! {
    /// The symbols' weights in KBO.
    pub enum Weights {
        Uniform,
        /// Uniform, but the greatest symbol weighs nothing if it is unary.
        Zero,
        Arity,
        Rare,
        Precedence,
        /// Constants are heavy.
        Constants,
    }
}

choice! {
    /// When a literal is selected.
    pub enum Select {
        /// Whenever there is a negative one.
        Negative,
        /// A negative one, unless there is a single maximal literal and it is positive.
        Ambiguous,
        /// A negative one among the maximal ones.
        Maximal,
        /// One of either sign, which is incomplete.
        Any,
        Never,
    }
}

choice! {
    /// Which literal is selected.
    pub enum Pick {
        Heavy,
        Light,
        /// A small ground one, or else the one whose sides differ most in size.
        Complex,
        /// A maximal one whose predicate the clause does not assert.
        Avoiding,
        /// The one with the most symbols and the fewest variables.
        Specific,
        /// The one with the fewest partners among the active clauses.
        Lookahead,
        /// The one whose predicate is least in the precedence.
        Low,
        /// The one whose predicate is greatest in the precedence.
        High,
    }
}

choice! {
    /// Which new clauses simplify others while they wait.
    pub enum Eager {
        /// The DISCOUNT loop.
        None,
        /// Unit clauses no larger than the given clause.
        Small,
        Units,
        /// The Otter loop.
        All,
    }
}

choice! {
    /// When clauses are split through the SAT solver.
    pub enum Split {
        Never,
        Given,
        /// Ground ones as soon as they are derived.
        Ground,
        /// All as soon as they are derived.
        New,
    }
}

choice! {
    /// Which clauses are simplified under their guards.
    #[derive(Default)]
    pub enum Guarded {
        #[default]
        None,
        Given,
        New,
    }
}

options! {
    /// How clauses are saturated.
    pub struct SaturationOptions {
        /// The term ordering.
        ordering: OrderKind = [kbo, lpo],
        /// Which symbols are large in the ordering.
        precedence: Precedence = [rare, frequent, arity, unary, goal, far, late],
        /// The symbols' weights in KBO.
        weights: Weights = [uniform, zero, arity, rare, precedence, constants],
        /// Atoms compare by their predicates first.
        ranked: bool = [false, true],
        /// When a literal is selected.
        select: Select = [negative, ambiguous, maximal, any, never],
        /// Which literal is selected.
        pick: Pick = [heavy, avoiding, light, complex, specific, lookahead, low, high],
        /// Share of given clauses: the oldest.
        oldest: u32 = [4, 0, 1, 12],
        /// Share of given clauses: the lightest of the lowest level.
        shallow: u32 = [0, 2, 8, 20],
        /// Share of given clauses: the lightest.
        light: u32 = [0, 2, 8, 30],
        /// Share of given clauses: the lightest, with the goal's symbols counting less.
        goal: u32 = [0, 4, 15, 50],
        /// Share of given clauses: the lightest, with symbols counting by their distance from the goal.
        near: u32 = [0, 4, 15, 50],
        /// Share of given clauses: the lightest that descends from the goal.
        supported: u32 = [0, 4, 15],
        /// Share of given clauses: the lightest that descends mostly from a theory's axioms. Only age also chooses those, unless this is 0.
        theory: u32 = [0, 1, 4, 12],
        /// Share of given clauses: the most promising to a trained network.
        learned: u32 = [60, 0, 8, 20],
        /// Which trained network.
        network: u32 = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13],
        /// A variable's weight in clause choice, where a symbol's is 4.
        variable: u32 = [4, 1, 2, 3, 6, 8],
        /// A positive literal's weight in clause choice, in percent.
        positive: u32 = [150, 50, 100, 250],
        /// What each literal adds to a clause's weight.
        literal: u32 = [0, 4, 12, 40],
        /// What each level of inference adds to a clause's weight.
        level: u32 = [0, 1, 2, 6],
        /// How much an equation's smaller side counts, in percent.
        smaller: u32 = [100, 25, 60],
        /// The input clauses are given first.
        inputs: bool = [true, false],
        /// Set of support: no inferences among the axioms, which is incomplete.
        support: bool = [false, true],
        /// Each inference has a unit premise, which is incomplete.
        units: bool = [false, true],
        /// Resolve ground disequations with the `X = Y` of extensionality axioms.
        extensionality: bool = [true, false],
        /// Which new clauses simplify others while they wait.
        eager: Eager = [none, small, units, all],
        /// When clauses are split through the SAT solver.
        split: Split = [given, never, ground, new],
        /// The SAT solver knows congruence and linear arithmetic.
        modulo: bool = [false, true],
        /// A unit component simplifies others as soon as it is switched on.
        components: bool = [true, false],
        /// Drop unit equations with up to this many variables if all their ground instances are joinable.
        joinable: u32 = [0, 3, 4, 5],
        /// Drop a superposition if the term that it rewrites has a reducible part.
        prime: bool = [false, true],
        /// Treat conditions such as `number(X)` as sorts: no inference uses them while a clause has more.
        sorts: bool = [false, true],
        /// In which clauses equations rewrite under conditions, and conditions that follow are dropped.
        guards: Guarded = [none, given, new],
        /// Blur the network's log-odds by up to this many hundredths, and the symbols' counts too.
        noise: u32 = [0, 30, 100, 200],
    }
}
