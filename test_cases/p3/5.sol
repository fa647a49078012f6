seed: 89
0
%%%%%%%%
%ZW%. P%
%YX  . %
%%%%%%%%
1: P moving S
%%%%%%%%
%ZW%.  %
%YX  .P%
%%%%%%%%
score: -1
2: W moving 
%%%%%%%%
%ZW%.  %
%YX  .P%
%%%%%%%%
score: -1
3: X moving E
%%%%%%%%
%ZW%.  %
%Y X .P%
%%%%%%%%
score: -1
4: Y moving E
%%%%%%%%
%ZW%.  %
% YX .P%
%%%%%%%%
score: -1
5: Z moving S
%%%%%%%%
% W%.  %
%ZYX .P%
%%%%%%%%
score: -1
6: P moving N
%%%%%%%%
% W%. P%
%ZYX . %
%%%%%%%%
score: -2
7: W moving W
%%%%%%%%
%W %. P%
%ZYX . %
%%%%%%%%
score: -2
8: X moving E
%%%%%%%%
%W %. P%
%ZY X. %
%%%%%%%%
score: -2
9: Y moving N
%%%%%%%%
%WY%. P%
%Z  X. %
%%%%%%%%
score: -2
10: Z moving E
%%%%%%%%
%WY%. P%
% Z X. %
%%%%%%%%
score: -2
11: P moving W
%%%%%%%%
%WY%.P %
% Z X. %
%%%%%%%%
score: -3
12: W moving S
%%%%%%%%
% Y%.P %
%WZ X. %
%%%%%%%%
score: -3
13: X moving E
%%%%%%%%
% Y%.P %
%WZ  X %
%%%%%%%%
score: -3
14: Y moving W
%%%%%%%%
%Y %.P %
%WZ  X %
%%%%%%%%
score: -3
15: Z moving N
%%%%%%%%
%YZ%.P %
%W   X %
%%%%%%%%
score: -3
16: P moving W
%%%%%%%%
%YZ%P  %
%W   X %
%%%%%%%%
score: 6
17: W moving E
%%%%%%%%
%YZ%P  %
% W  X %
%%%%%%%%
score: 6
18: X moving E
%%%%%%%%
%YZ%P  %
% W  .X%
%%%%%%%%
score: 6
19: Y moving S
%%%%%%%%
% Z%P  %
%YW  .X%
%%%%%%%%
score: 6
20: Z moving W
%%%%%%%%
%Z %P  %
%YW  .X%
%%%%%%%%
score: 6
21: P moving E
%%%%%%%%
%Z % P %
%YW  .X%
%%%%%%%%
score: 5
22: W moving N
%%%%%%%%
%ZW% P %
%Y   .X%
%%%%%%%%
score: 5
23: X moving N
%%%%%%%%
%ZW% PX%
%Y   . %
%%%%%%%%
score: 5
24: Y moving E
%%%%%%%%
%ZW% PX%
% Y  . %
%%%%%%%%
score: 5
25: Z moving S
%%%%%%%%
% W% PX%
%ZY  . %
%%%%%%%%
score: 5
26: P moving S
%%%%%%%%
% W%  X%
%ZY  P %
%%%%%%%%
score: 514
WIN: Pacman