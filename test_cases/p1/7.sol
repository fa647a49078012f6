seed: 1
0
%%%%%%%%
%.P .%W%
%%%%%%%%
1: P moving E
%%%%%%%%
%. P.%W%
%%%%%%%%
score: -1
2: W moving 
%%%%%%%%
%. P.%W%
%%%%%%%%
score: -1
3: P moving E
%%%%%%%%
%.  P%W%
%%%%%%%%
score: 8
4: W moving 
%%%%%%%%
%.  P%W%
%%%%%%%%
score: 8
5: P moving W
%%%%%%%%
%. P %W%
%%%%%%%%
score: 7
6: W moving 
%%%%%%%%
%. P %W%
%%%%%%%%
score: 7
7: P moving E
%%%%%%%%
%.  P%W%
%%%%%%%%
score: 6
8: W moving 
%%%%%%%%
%.  P%W%
%%%%%%%%
score: 6
9: P moving W
%%%%%%%%
%. P %W%
%%%%%%%%
score: 5
10: W moving 
%%%%%%%%
%. P %W%
%%%%%%%%
score: 5
11: P moving W
%%%%%%%%
%.P  %W%
%%%%%%%%
score: 4
12: W moving 
%%%%%%%%
%.P  %W%
%%%%%%%%
score: 4
13: P moving W
%%%%%%%%
%P   %W%
%%%%%%%%
score: 513
WIN: Pacman