function y = morlet_slope(t)
y = -1.75*sin(1.75*t)*exp(-(t^2)/2) - t*cos(1.75*t)*exp(-(t^2)/2);
end
