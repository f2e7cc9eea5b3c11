for k = 1:3
    layers(k) = Layer(k);
end
before = layers;
layers(2).W = 20; layers(end + 1) = Layer(4); layers(1) = [];
assert(isequal([layers.W], [20 3 4]) && isequal([before.W], 1:3) && numel(layers) == 3)
assert(isequal(arrayfun(@(x) x.forward(2), layers), [40 6 8]) && layers(end).width == 1)
[before.b] = deal(4, 5, 6);
assert(isequal([before.b], 4:6))
gaps(3) = Layer(9);
assert(isequal(gaps(1).W, [1 2]) && isequal(size([gaps; layers]'), [3 2]))
net.layers(2) = Layer(5); net.layers(2) = net.layers(2).train(1);
assert(net.layers(2).W == 6 && isempty(Layer.empty) && isempty(Layer.empty(0, 3)))
many = repmat(Layer(1), 1, 2); many(1).W = 2; grown = []; grown = [grown, many];
assert(isequal([grown.W], [2 1]))
assert(isequal(Layer(1), Layer(1)) && ~isequal(Layer(1), Layer(2)) && isequaln(Layer(NaN), Layer(NaN)))
assert(isequal(properties(Layer), {'W'; 'b'; 'lambda'; 'LIMIT'; 'width'; 'calls'}))
assert(isequal(methods('Counter'), {'Counter'; 'add'; 'tick'}) && exist('Layer', 'class') == 8)
assert(isequal(superclasses(Scaled(1, 1)), {'Layer'}) && ~isfield(Layer, 'W') && ~isstruct(Layer))

first = Counter; counters = first; counters(2) = Counter; counters(1).count = 4;
step = @first.tick;
assert(isscalar(first) && step() == 5 && first.tick + first.tick() == 13)
assert(isequal(counters == first, [true false]) && first ~= Counter)

model = Stack(3, Rate=2); model.name = 'deep'; model.counter.count = 1;
model.layers(2).W = 5;
assert(model.loss(1, 0) == 15 && model.rate == 2 && isstring(model.name) && isa(model, 'handle'))
twin = copy(model); twin.rate = 3;
assert(model.rate == 2 && twin.counter == model.counter)

first.next = model; alias = first;
save objects.mat first alias layers counters
clear first alias layers counters
load objects.mat
alias.count = 100;
assert(first.count == 100 && counters(1) == first && first.next.predict(1) == 15)
assert(isequal([layers.W], [20 3 4]) && layers(1).reveal == 14)
delete(alias)
assert(~isvalid(first))
