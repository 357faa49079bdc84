% Reversing a list twice gives it back. Prove the lemma too with: mep prove --lemmas list_reverse.p
% Status : Theorem
tff(item, type, item: $tType).
tff(list, type-datatype, list: $tType).
tff(nil, type-datatype_constructor, nil: list).
tff(cons, type-datatype_constructor, cons: (item * list) > list).
tff(append, type, append: (list * list) > list).
tff(reverse, type, reverse: list > list).

tff(append_nil, axiom, ! [L: list] : append(nil,L) = L).
tff(append_cons, axiom, ! [I: item, K: list, L: list] : append(cons(I,K),L) = cons(I,append(K,L))).
tff(reverse_nil, axiom, reverse(nil) = nil).
tff(reverse_cons, axiom, ! [I: item, L: list] : reverse(cons(I,L)) = append(reverse(L),cons(I,nil))).

tff(last_comes_first, lemma, ! [I: item, L: list] : reverse(append(L,cons(I,nil))) = cons(I,reverse(L))).
tff(involution, conjecture, ! [L: list] : reverse(reverse(L)) = L).
