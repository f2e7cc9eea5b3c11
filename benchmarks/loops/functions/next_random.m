function [u,s] = next_random(s)
s = mod(16807*s, 2147483647);
u = s/2147483647;
end
