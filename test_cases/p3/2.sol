seed: 18
0
%%%%%%%%
%WX   .%
%%%% P %
%%%%%%%%
1: P moving E
%%%%%%%%
%WX   .%
%%%%  P%
%%%%%%%%
score: -1
2: W moving 
%%%%%%%%
%WX   .%
%%%%  P%
%%%%%%%%
score: -1
3: X moving E
%%%%%%%%
%W X  .%
%%%%  P%
%%%%%%%%
score: -1
4: P moving W
%%%%%%%%
%W X  .%
%%%% P %
%%%%%%%%
score: -2
5: W moving E
%%%%%%%%
% WX  .%
%%%% P %
%%%%%%%%
score: -2
6: X moving E
%%%%%%%%
% W X .%
%%%% P %
%%%%%%%%
score: -2
7: P moving E
%%%%%%%%
% W X .%
%%%%  P%
%%%%%%%%
score: -3
8: W moving W
%%%%%%%%
%W  X .%
%%%%  P%
%%%%%%%%
score: -3
9: X moving W
%%%%%%%%
%W X  .%
%%%%  P%
%%%%%%%%
score: -3
10: P moving W
%%%%%%%%
%W X  .%
%%%% P %
%%%%%%%%
score: -4
11: W moving E
%%%%%%%%
% WX  .%
%%%% P %
%%%%%%%%
score: -4
12: X moving E
%%%%%%%%
% W X .%
%%%% P %
%%%%%%%%
score: -4
13: P moving N
%%%%%%%%
% W XP.%
%%%%   %
%%%%%%%%
score: -5
14: W moving W
%%%%%%%%
%W  XP.%
%%%%   %
%%%%%%%%
score: -5
15: X moving S
%%%%%%%%
%W   P.%
%%%%X  %
%%%%%%%%
score: -5
16: P moving E
%%%%%%%%
%W    P%
%%%%X  %
%%%%%%%%
score: 504
WIN: Pacman