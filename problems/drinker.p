% In any pub there is someone such that, if they drink, everyone drinks.
% No single witness works, so the negated conjecture is needed twice.
% Status : Theorem
fof(drinker, conjecture, ? [X] : (drinks(X) => ! [Y] : drinks(Y))).
