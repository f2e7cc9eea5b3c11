classdef Scaled < Layer
    properties
        gain = 1;
    end
    methods
        function self = Scaled(W, gain)
            self = self@Layer(W, 1);
            self.gain = gain;
        end
        function y = forward(self, x)
            y = self.gain * forward@Layer(self, x);
        end
        function self = restart(self)
            self.calls = -1;
        end
    end
end
