function y = forward(x)
y = -x;
end
