% Nobody shaves exactly those who do not shave themselves. The proof needs a reduction step or a factor.
% Status : Theorem
fof(no_barber, conjecture, ~ ? [B] : ! [X] : (shaves(B, X) <=> ~ shaves(X, X))).
