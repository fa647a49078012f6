seed: 1
0
%%%%%%%
%Y.X  %
%.W.  %
%    P%
%%%%%%%
1: P moving N
%%%%%%%
%Y.X  %
%.W. P%
%     %
%%%%%%%
score: -1
2: W moving E
%%%%%%%
%Y.X  %
%. W P%
%     %
%%%%%%%
score: -1
3: X moving W
%%%%%%%
%YX   %
%. W P%
%     %
%%%%%%%
score: -1
4: Y moving S
%%%%%%%
% X   %
%Y W P%
%     %
%%%%%%%
score: -1
5: P moving S
%%%%%%%
% X   %
%Y W  %
%    P%
%%%%%%%
score: -2
6: W moving W
%%%%%%%
% X   %
%YW.  %
%    P%
%%%%%%%
score: -2
7: X moving W
%%%%%%%
%X.   %
%YW.  %
%    P%
%%%%%%%
score: -2
8: Y moving S
%%%%%%%
%X.   %
%.W.  %
%Y   P%
%%%%%%%
score: -2
9: P moving N
%%%%%%%
%X.   %
%.W. P%
%Y    %
%%%%%%%
score: -3
10: W moving E
%%%%%%%
%X.   %
%. W P%
%Y    %
%%%%%%%
score: -3
11: X moving S
%%%%%%%
% .   %
%X W P%
%Y    %
%%%%%%%
score: -3
12: Y moving E
%%%%%%%
% .   %
%X W P%
% Y   %
%%%%%%%
score: -3
13: P moving S
%%%%%%%
% .   %
%X W  %
% Y  P%
%%%%%%%
score: -4
14: W moving W
%%%%%%%
% .   %
%XW.  %
% Y  P%
%%%%%%%
score: -4
15: X moving N
%%%%%%%
%X.   %
%.W.  %
% Y  P%
%%%%%%%
score: -4
16: Y moving W
%%%%%%%
%X.   %
%.W.  %
%Y   P%
%%%%%%%
score: -4
17: P moving W
%%%%%%%
%X.   %
%.W.  %
%Y  P %
%%%%%%%
score: -5
18: W moving N
%%%%%%%
%XW   %
%. .  %
%Y  P %
%%%%%%%
score: -5
19: X moving S
%%%%%%%
% W   %
%X .  %
%Y  P %
%%%%%%%
score: -5
20: Y moving E
%%%%%%%
% W   %
%X .  %
% Y P %
%%%%%%%
score: -5
21: P moving E
%%%%%%%
% W   %
%X .  %
% Y  P%
%%%%%%%
score: -6
22: W moving E
%%%%%%%
% .W  %
%X .  %
% Y  P%
%%%%%%%
score: -6
23: X moving E
%%%%%%%
% .W  %
%.X.  %
% Y  P%
%%%%%%%
score: -6
24: Y moving E
%%%%%%%
% .W  %
%.X.  %
%  Y P%
%%%%%%%
score: -6
25: P moving W
%%%%%%%
% .W  %
%.X.  %
%  YP %
%%%%%%%
score: -7
26: W moving W
%%%%%%%
% W   %
%.X.  %
%  YP %
%%%%%%%
score: -7
27: X moving E
%%%%%%%
% W   %
%. X  %
%  YP %
%%%%%%%
score: -7
28: Y moving W
%%%%%%%
% W   %
%. X  %
% Y P %
%%%%%%%
score: -7
29: P moving W
%%%%%%%
% W   %
%. X  %
% YP  %
%%%%%%%
score: -8
30: W moving E
%%%%%%%
% .W  %
%. X  %
% YP  %
%%%%%%%
score: -8
31: X moving W
%%%%%%%
% .W  %
%.X.  %
% YP  %
%%%%%%%
score: -8
32: Y moving E
%%%%%%%
% .W  %
%.X.  %
%  Y  %
%%%%%%%
score: -508
WIN: Ghost