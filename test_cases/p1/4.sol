seed: 5
0
%%%%%%
%P   %
% %. %
%   W%
%%%%%%
1: P moving S
%%%%%%
%    %
%P%. %
%   W%
%%%%%%
score: -1
2: W moving W
%%%%%%
%    %
%P%. %
%  W %
%%%%%%
score: -1
3: P moving N
%%%%%%
%P   %
% %. %
%  W %
%%%%%%
score: -2
4: W moving N
%%%%%%
%P   %
% %W %
%    %
%%%%%%
score: -2
5: P moving E
%%%%%%
% P  %
% %W %
%    %
%%%%%%
score: -3
6: W moving S
%%%%%%
% P  %
% %. %
%  W %
%%%%%%
score: -3
7: P moving E
%%%%%%
%  P %
% %. %
%  W %
%%%%%%
score: -4
8: W moving E
%%%%%%
%  P %
% %. %
%   W%
%%%%%%
score: -4
9: P moving E
%%%%%%
%   P%
% %. %
%   W%
%%%%%%
score: -5
10: W moving W
%%%%%%
%   P%
% %. %
%  W %
%%%%%%
score: -5
11: P moving W
%%%%%%
%  P %
% %. %
%  W %
%%%%%%
score: -6
12: W moving E
%%%%%%
%  P %
% %. %
%   W%
%%%%%%
score: -6
13: P moving S
%%%%%%
%    %
% %P %
%   W%
%%%%%%
score: 503
WIN: Pacman