seed: 2
0
%%%%%%%
%P . .%
%%% %%%
%W    %
%%%%%%%
1: P moving E
%%%%%%%
% P. .%
%%% %%%
%W    %
%%%%%%%
score: -1
2: W moving E
%%%%%%%
% P. .%
%%% %%%
% W   %
%%%%%%%
score: -1
3: P moving E
%%%%%%%
%  P .%
%%% %%%
% W   %
%%%%%%%
score: 8
4: W moving W
%%%%%%%
%  P .%
%%% %%%
%W    %
%%%%%%%
score: 8
5: P moving E
%%%%%%%
%   P.%
%%% %%%
%W    %
%%%%%%%
score: 7
6: W moving E
%%%%%%%
%   P.%
%%% %%%
% W   %
%%%%%%%
score: 7
7: P moving W
%%%%%%%
%  P .%
%%% %%%
% W   %
%%%%%%%
score: 6
8: W moving E
%%%%%%%
%  P .%
%%% %%%
%  W  %
%%%%%%%
score: 6
9: P moving W
%%%%%%%
% P  .%
%%% %%%
%  W  %
%%%%%%%
score: 5
10: W moving E
%%%%%%%
% P  .%
%%% %%%
%   W %
%%%%%%%
score: 5
11: P moving E
%%%%%%%
%  P .%
%%% %%%
%   W %
%%%%%%%
score: 4
12: W moving W
%%%%%%%
%  P .%
%%% %%%
%  W  %
%%%%%%%
score: 4
13: P moving W
%%%%%%%
% P  .%
%%% %%%
%  W  %
%%%%%%%
score: 3
14: W moving N
%%%%%%%
% P  .%
%%%W%%%
%     %
%%%%%%%
score: 3
15: P moving W
%%%%%%%
%P   .%
%%%W%%%
%     %
%%%%%%%
score: 2
16: W moving S
%%%%%%%
%P   .%
%%% %%%
%  W  %
%%%%%%%
score: 2
17: P moving E
%%%%%%%
% P  .%
%%% %%%
%  W  %
%%%%%%%
score: 1
18: W moving E
%%%%%%%
% P  .%
%%% %%%
%   W %
%%%%%%%
score: 1
19: P moving E
%%%%%%%
%  P .%
%%% %%%
%   W %
%%%%%%%
score: 0
20: W moving W
%%%%%%%
%  P .%
%%% %%%
%  W  %
%%%%%%%
score: 0
21: P moving S
%%%%%%%
%    .%
%%%P%%%
%  W  %
%%%%%%%
score: -1
22: W moving N
%%%%%%%
%    .%
%%%W%%%
%     %
%%%%%%%
score: -501
WIN: Ghost