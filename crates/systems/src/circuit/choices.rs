//! An assignment as a function. Free inputs pick among the values that it allows, so it needs no constraint.

use super::blasting::{Blaster, Leaf, Scalar, Subject, balanced};
use super::vector::Vector;
use crate::expression::{Expression, Features, Node, Operator, Type, Value, Variable};
use hashbrown::HashMap;
use mep_base::deep;
use mep_circuits::Signal;

/// The bits of a variable's code, from the lowest up.
type Code = Vec<Signal>;

impl Blaster {
    /// Some member of the set, or else any value of the variable.
    pub fn choose(&mut self, variable: Variable, set: Option<Expression>) -> Code {
        let mut chooser = Chooser {
            blaster: self,
            variable,
            inputs: Vec::new(),
            known: HashMap::new(),
        };
        match set {
            Some(set) => chooser.member(set, 0),
            None => {
                let declaration = &chooser.blaster.vocabulary[variable];
                chooser.below(declaration.code_count(), declaration.bit_count(), 0)
            }
        }
    }
}

struct Chooser<'a> {
    blaster: &'a mut Blaster,
    variable: Variable,
    /// The arms of a `case` share these. A set within a set takes later ones.
    inputs: Vec<Signal>,
    known: HashMap<(Expression, usize), Code>,
}

impl Chooser<'_> {
    fn input(&mut self, number: usize) -> Signal {
        while self.inputs.len() <= number {
            self.inputs.push(self.blaster.leaf(Leaf::Choice));
        }
        self.inputs[number]
    }

    /// Any number of this width, but zero in place of those from `count` on.
    fn below(&mut self, count: Option<Value>, width: u32, first_input: usize) -> Code {
        let free =
            Code::from_iter((0..width as usize).map(|place| self.input(first_input + place)));
        let Some(count) = count else {
            return free;
        };
        let graph = &mut self.blaster.graph;
        let fits = Vector::unsigned(&free).is_less(graph, &Vector::constant(count));
        free.into_iter().map(|bit| graph.and(bit, fits)).collect()
    }

    fn select(&mut self, condition: Signal, then: &Code, otherwise: &Code) -> Code {
        let pairs = then.iter().zip(otherwise);
        let bits =
            pairs.map(|(&then, &otherwise)| self.blaster.graph.ite(condition, then, otherwise));
        bits.collect()
    }

    fn member(&mut self, set: Expression, first_input: usize) -> Code {
        if let Some(code) = self.known.get(&(set, first_input)) {
            return code.clone();
        }
        let code = deep(|| self.work_out(set, first_input));
        self.known.insert((set, first_input), code.clone());
        code
    }

    fn work_out(&mut self, set: Expression, first_input: usize) -> Code {
        let Node {
            operator,
            arguments,
            ty,
            features,
        } = self.blaster.node(set);
        let is_listed = self.blaster.vocabulary[self.variable].listed.is_some();
        match operator {
            Operator::IfThenElse if is_listed || features.contains(Features::SET) => {
                let condition = self.blaster.truth(arguments[0]);
                let [then, otherwise] = [1, 2].map(|at| self.member(arguments[at], first_input));
                self.select(condition, &then, &otherwise)
            }
            Operator::Require(_) => self.member(arguments[1], first_input),
            Operator::Union => {
                let parts = self.blaster.vocabulary.expressions.operands(set, operator);
                let inner_input = first_input + parts.len().next_power_of_two().ilog2() as usize;
                let codes = parts.into_iter().map(|part| self.member(part, inner_input));
                balanced(codes.collect(), |round, left, right| {
                    let is_right = self.input(first_input + round);
                    self.select(is_right, right, left)
                })
            }
            Operator::Range => {
                let width = Type::scalar(0, ty.high - ty.low).width();
                let offset = self.below(Some(ty.high - ty.low + 1), width, first_input);
                let number = Vector::of_code(&mut self.blaster.graph, &offset, ty);
                self.encode(&Scalar::numeric(number))
            }
            _ => self.single(self.blaster.subject(set)),
        }
    }

    fn single(&mut self, value: Subject) -> Code {
        let declaration = &self.blaster.vocabulary[self.variable];
        match value {
            Subject::Variable(other)
                if declaration.has_codes_of(&self.blaster.vocabulary[other.0]) =>
            {
                self.blaster.bits(other)
            }
            Subject::Constant(value) if let Some(bits) = declaration.bits(&value.into()) => {
                bits.map(Signal::constant).collect()
            }
            _ => {
                let scalar = self.blaster.scalar(value);
                self.encode(&scalar)
            }
        }
    }

    fn encode(&mut self, scalar: &Scalar) -> Code {
        let declaration = &self.blaster.vocabulary[self.variable];
        let width = declaration.bit_count() as usize;
        let graph = &mut self.blaster.graph;
        let Some(values) = &declaration.listed else {
            return scalar.number.code(graph, declaration.ty, width);
        };
        let mut code = vec![Signal::FALSE; width];
        for (index, &value) in values.iter().enumerate() {
            let has_value = scalar.equals(graph, &Scalar::constant(value));
            for place in (0..width).filter(|place| index >> place & 1 == 1) {
                code[place] = graph.or(code[place], has_value);
            }
        }
        code
    }
}
