classdef Layer
    % A layer of neurons, as a value.
    properties
        W = [1 2];
        b = 0;
        lambda
    end
    properties (Constant)
        LIMIT = 10;
    end
    properties (Dependent)
        width
    end
    properties (Access = private)
        secret = 7;
    end
    properties (SetAccess = protected)
        calls = 0;
    end
    methods
        function self = Layer(W, b)
            if nargin > 0, self.W = W; end
            if nargin > 1, self.b = b; end
        end
        function [y, n] = forward(self, x)
            y = self.W * x + self.b;
            n = numel(x);
        end
        function self = train(self, rate)
            self.W(1) = self.W(1) + rate;
            self.calls = self.calls + 1;
        end
        function n = get.width(self)
            n = size(self.W, 2);
        end
        function self = set.b(self, value)
            if value > Layer.LIMIT, error('layer:bias', 'too large'); end
            self.b = value;
        end
        function s = reveal(self)
            s = twice(self.hidden());
        end
        function c = plus(a, b)
            c = Layer(weights(a) + weights(b));
        end
        function c = times(a, b)
            c = Layer(-weights(a) .* weights(b));
        end
        function c = mtimes(a, b)
            c = Layer(weights(a) * weights(b));
        end
        function c = uminus(a)
            c = Layer(-a.W);
        end
        function yes = lt(a, b)
            yes = sum(a.W) < sum(b.W);
        end
        function disp(self)
            fprintf('a layer of %d\n', self.width);
        end
    end
    methods (Access = private)
        function s = hidden(self)
            s = self.secret;
        end
    end
    methods (Static)
        function layer = filled(n)
            layer = Layer(ones(1, n));
        end
    end
end

function y = twice(x)
y = 2 * x;
end

function W = weights(x)
if isa(x, 'Layer'), W = x.W; else, W = x; end
end
