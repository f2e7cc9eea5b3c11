function y = morlet(t)
y = exp(-(t^2)/2)*cos(1.75*t);
end
