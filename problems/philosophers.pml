/* Philosophers who all take their left fork first can starve together. With -D ORDERED, each takes the lower one first. */
#ifndef N
#define N 3
#endif

#define LEFT _pid
#define RIGHT ((_pid + 1) % N)

bool taken[N];

inline take(fork) { atomic { !taken[fork] -> taken[fork] = true } }

active [N] proctype philosopher() {
  do
#ifdef ORDERED
  :: take((LEFT < RIGHT -> LEFT : RIGHT)); take((LEFT < RIGHT -> RIGHT : LEFT));
#else
  :: take(LEFT); take(RIGHT);
#endif
     printf("%d eats\n", _pid);
     taken[RIGHT] = false; taken[LEFT] = false
  od
}
