classdef Counter < handle
    properties
        count = 0;
        history = [];
        next
    end
    methods
        function add(self, n)
            self.count = self.count + n;
            self.history(end + 1) = n;
        end
        function n = tick(self)
            add(self, 1);
            n = self.count;
        end
    end
end
