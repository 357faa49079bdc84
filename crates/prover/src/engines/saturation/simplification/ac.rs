//! Equations that hold by associativity and commutativity, which rewriting does not see.

use mep_base::{descend, grown};
use mep_kernel::logic::{Symbol, Term, Terms};

const COMMUTATIVE: u8 = 1;
const ASSOCIATIVE: u8 = 2;

/// The laws that each symbol is known to obey.
#[derive(Default)]
pub(super) struct AcSymbols {
    laws: Vec<u8>,
    has_ac_symbol: bool,
}

impl AcSymbols {
    /// Takes note of a unit equation that holds with no assertions.
    pub fn learn(&mut self, terms: &Terms, [left, right]: [Term; 2]) {
        if left.is_variable() || right.is_variable() || terms.head(left) != terms.head(right) {
            return;
        }
        let head = terms.head(left);
        let pair = |term: Term| {
            if term.is_variable() || terms.head(term) != head {
                return None;
            }
            <[Term; 2]>::try_from(terms.args(term)).ok()
        };
        let distinct = |variables: &[Term]| {
            variables.iter().all(|variable| variable.is_variable())
                && terms.variable_mask(left).count_ones() as usize == variables.len()
        };
        let associates = |[inner, z]: [Term; 2], [x, other]: [Term; 2]| {
            pair(inner).is_some_and(|[first, y]| {
                first == x && pair(other) == Some([y, z]) && distinct(&[x, y, z])
            })
        };
        let (Some(one), Some(other)) = (pair(left), pair(right)) else {
            return;
        };
        let laws = grown(&mut self.laws, head.index());
        if distinct(&one) && one == [other[1], other[0]] {
            *laws |= COMMUTATIVE;
        }
        if associates(one, other) || associates(other, one) {
            *laws |= ASSOCIATIVE;
        }
        self.has_ac_symbol |= *laws == COMMUTATIVE | ASSOCIATIVE;
    }

    /// Whether the sides are equal modulo the laws. The small unit equations that ordered rewriting needs stay.
    #[inline]
    pub fn is_tautology(
        &self,
        terms: &Terms,
        [left, right]: [Term; 2],
        literals: impl Fn() -> usize,
    ) -> bool {
        self.has_ac_symbol
            && terms.size(left) == terms.size(right)
            && (terms.size(left) > 5 || literals() > 1)
            && self.hash(terms, left, None) == self.hash(terms, right, None)
    }

    /// Equal for terms that are equal modulo the laws. Under an AC `parent`, the hashes of its operands add up.
    fn hash(&self, terms: &Terms, term: Term, parent: Option<Symbol>) -> u64 {
        let mix = |word: u64| {
            let spread = (word ^ word >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (spread ^ spread >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
        };
        if term.is_variable() {
            return mix(!(term.index() as u64));
        }
        let head = terms.head(term);
        let args = terms.args(term).iter();
        descend(terms.size(term), || {
            if self.laws.get(head.index()) != Some(&(COMMUTATIVE | ASSOCIATIVE)) {
                return args.fold(mix(head.hash_word().into()), |state, &arg| {
                    mix(state.rotate_left(7) ^ self.hash(terms, arg, None))
                });
            }
            let sum = args.fold(0, |sum: u64, &arg| {
                sum.wrapping_add(self.hash(terms, arg, Some(head)))
            });
            if parent == Some(head) {
                sum
            } else {
                mix(sum ^ head.index() as u64)
            }
        })
    }
}
