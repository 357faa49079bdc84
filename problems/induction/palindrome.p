% Not every list is its own reverse.
% Status : CounterSatisfiable
tff(list, type-datatype, list: $tType).
tff(nil, type-datatype_constructor, nil: list).
tff(cons, type-datatype_constructor, cons: ($int * list) > list).
tff(append, type, append: (list * list) > list).
tff(reverse, type, reverse: list > list).

tff(append_nil, axiom, ! [L: list] : append(nil,L) = L).
tff(append_cons, axiom, ! [I: $int, K: list, L: list] : append(cons(I,K),L) = cons(I,append(K,L))).
tff(reverse_nil, axiom, reverse(nil) = nil).
tff(reverse_cons, axiom, ! [I: $int, L: list] : reverse(cons(I,L)) = append(reverse(L),cons(I,nil))).

tff(palindrome, conjecture, ! [L: list] : reverse(L) = L).
