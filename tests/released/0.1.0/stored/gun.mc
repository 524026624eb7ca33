[M2] (pylife)
#R B3/S23
#N gosper-glider-gun
#O Bill Gosper
#C Two queen bees meet between a pair of blocks and send off a glider every thirty generations.
$$$$$$$*$
4 0 0 0 1
5 0 0 0 2
6 0 0 3 0
$$$**$**$
$....**$...*...*$..*$..*...*$..*$...*...*$....**$
4 5 6 0 0
......*$....**$....**$*...**$**....*$*$
*$$$$*$*$
4 8 9 0 0
5 7 10 0 0
$..**$..**$
4 12 0 0 0
5 13 0 0 0
6 11 14 0 0
7 0 4 0 15
