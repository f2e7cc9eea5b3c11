function e = rms_error(t, y)
% The root of the mean squared error
e = sqrt(mean((t - y).^2));
end
