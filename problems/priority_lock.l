# A lock from one flag for each process. A process raises its flag, gives way to any flag on its left,
# and waits until no flag is left on its right.
let
pc :: {'idle', 'check', 'wait', 'critical'}

keeps(i) = pc[i] = pc'[i] & (flag[i] <=> flag'[i])
goes(i) = all1 j (j = i | keeps(j))
left_is_clear(i) = all1 j (j < i => ~flag[j])
right_is_clear(i) = all1 j (j > i => ~flag[j])

raise(i) = pc[i] = 'idle' & left_is_clear(i) & pc'[i] = 'check' & flag'[i]
yield(i) = pc[i] = 'check' & ~left_is_clear(i) & pc'[i] = 'idle' & ~flag'[i]
claim(i) = pc[i] = 'check' & left_is_clear(i) & pc'[i] = 'wait' & flag'[i]
enter(i) = pc[i] = 'wait' & right_is_clear(i) & pc'[i] = 'critical' & flag'[i]
leave(i) = pc[i] = 'critical' & pc'[i] = 'idle' & ~flag'[i]
acts(i) = goes(i) & (raise(i) | yield(i) | claim(i) | enter(i) | leave(i))

system = (all1 i pc[i] = 'idle' & ~flag[i]) & alw ((all1 i keeps(i)) | ex1 i acts(i))
fair = all1 i alw ev (acts(i) | ~guard(acts(i)))

exclusion = system() & ev ex1 i ex1 j i < j & pc[i] = 'critical' & pc[j] = 'critical'
# The first process enters again and again. This is true.
first_is_served = system() & fair() & ~(all1 i i = 0 => alw ev pc[i] = 'critical')
# So does every other. This is false.
all_are_served = system() & fair() & ~(all1 i alw ev pc[i] = 'critical')

in exclusion()
