% Status : Theorem
% Somebody with a key took the ring. Who?
fof(theft, axiom, ? [X] : (took(X, ring) & has_key(X))).
fof(keys, axiom, ! [X] : (has_key(X) => (X = ann | X = bob | X = cy))).
fof(presence, axiom, ! [X, Y] : (took(X, Y) => at_home(X))).
fof(ann_was_out, axiom, ~ at_home(ann)).
fof(bob_goes_with_ann, axiom, at_home(bob) <=> at_home(ann)).
fof(thief, question, ? [Who] : took(Who, ring)).
