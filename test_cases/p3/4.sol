seed: 167
0
%%%%%%%
%X . W%
%%% %%%
%  P  %
%%%%%%%
1: P moving E
%%%%%%%
%X . W%
%%% %%%
%   P %
%%%%%%%
score: -1
2: W moving W
%%%%%%%
%X .W %
%%% %%%
%   P %
%%%%%%%
score: -1
3: X moving E
%%%%%%%
% X.W %
%%% %%%
%   P %
%%%%%%%
score: -1
4: P moving W
%%%%%%%
% X.W %
%%% %%%
%  P  %
%%%%%%%
score: -2
5: W moving W
%%%%%%%
% XW  %
%%% %%%
%  P  %
%%%%%%%
score: -2
6: X moving W
%%%%%%%
%X W  %
%%% %%%
%  P  %
%%%%%%%
score: -2
7: P moving W
%%%%%%%
%X W  %
%%% %%%
% P   %
%%%%%%%
score: -3
8: W moving W
%%%%%%%
%XW.  %
%%% %%%
% P   %
%%%%%%%
score: -3
9: X moving 
%%%%%%%
%XW.  %
%%% %%%
% P   %
%%%%%%%
score: -3
10: P moving E
%%%%%%%
%XW.  %
%%% %%%
%  P  %
%%%%%%%
score: -4
11: W moving E
%%%%%%%
%X W  %
%%% %%%
%  P  %
%%%%%%%
score: -4
12: X moving E
%%%%%%%
% XW  %
%%% %%%
%  P  %
%%%%%%%
score: -4
13: P moving E
%%%%%%%
% XW  %
%%% %%%
%   P %
%%%%%%%
score: -5
14: W moving E
%%%%%%%
% X.W %
%%% %%%
%   P %
%%%%%%%
score: -5
15: X moving E
%%%%%%%
%  XW %
%%% %%%
%   P %
%%%%%%%
score: -5
16: P moving E
%%%%%%%
%  XW %
%%% %%%
%    P%
%%%%%%%
score: -6
17: W moving E
%%%%%%%
%  X W%
%%% %%%
%    P%
%%%%%%%
score: -6
18: X moving S
%%%%%%%
%  . W%
%%%X%%%
%    P%
%%%%%%%
score: -6
19: P moving W
%%%%%%%
%  . W%
%%%X%%%
%   P %
%%%%%%%
score: -7
20: W moving W
%%%%%%%
%  .W %
%%%X%%%
%   P %
%%%%%%%
score: -7
21: X moving S
%%%%%%%
%  .W %
%%% %%%
%  XP %
%%%%%%%
score: -7
22: P moving E
%%%%%%%
%  .W %
%%% %%%
%  X P%
%%%%%%%
score: -8
23: W moving E
%%%%%%%
%  . W%
%%% %%%
%  X P%
%%%%%%%
score: -8
24: X moving E
%%%%%%%
%  . W%
%%% %%%
%   XP%
%%%%%%%
score: -8
25: P moving W
%%%%%%%
%  . W%
%%% %%%
%   X %
%%%%%%%
score: -509
WIN: Ghost