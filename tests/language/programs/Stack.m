classdef Stack < Model
    methods
        function self = Stack(depth, options)
            arguments
                depth (1,1) {mustBeInteger} = 1
                options.Rate = 0.5
            end
            self.rate = options.Rate;
            for k = 1:depth
                self.layers(k) = Layer(k);
            end
        end
        function x = predict(self, x)
            for layer = self.layers
                x = layer.forward(x);
            end
        end
    end
end
