[M2] (pylife)
#R B3/S23
#G 3
#N Glider
#O Anon
#C A ship
$..*$...*$.***$
4 0 1 0 0
5 0 2 0 0
6 0 0 3 0
