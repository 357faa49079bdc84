# A row of processes passes one token from left to right. A process has the token (t) or has none (n).
let
s :: {'n', 't'}

keeps(i) = s[i] = s'[i]
others_keep(i, j) = all1 k (k = i | k = j | keeps(k))

start = all1 i (s[i] = 't' <=> i = 0)
idle = all1 i keeps(i)
pass(i) = ex1 j j = i + 1 & s[i] = 't' & s'[i] = 'n' & s'[j] = 't' & others_keep(i, j)
system = start() & alw (idle() | ex1 i pass(i))

# Each property describes the runs that must not exist.
two_tokens = ex1 i ex1 j i < j & s[i] = 't' & s[j] = 't'
exclusion = system() & ev two_tokens()

# A bug: a process that is not the first may hand the token on and still keep it.
leak(i) = ~(i = 0) & ex1 j j = i + 1 & s[i] = 't' & s'[j] = 't' & others_keep(j, j)
leaky = start() & alw (idle() | ex1 i pass(i) | leak(i)) & ev two_tokens()

# The token arrives at the last process, if none waits for ever while it could pass.
arrives = ev ex1 i i = $ & s[i] = 't'
fair = all1 i alw ev (pass(i) | ~guard(pass(i)))
arrival = system() & fair() & ~arrives()
unfair_arrival = system() & ~arrives()

in exclusion()
