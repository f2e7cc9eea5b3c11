classdef (Abstract) Model < matlab.mixin.Copyable
    properties
        rate (1,1) double {mustBePositive} = 0.1
        name string
        layers Layer
    end
    properties (SetAccess = immutable)
        counter
    end
    methods (Abstract)
        y = predict(self, x)
    end
    methods
        function self = Model()
            self.counter = Counter;
        end
        function e = loss(self, x, t)
            e = abs(self.predict(x) - t);
        end
    end
end
