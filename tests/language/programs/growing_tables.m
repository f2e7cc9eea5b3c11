for run = 1:3
    loss = 1 / run; name = "run " + run; when = datetime(2024, 1, run);
    results(run, :) = table(run, loss, name, when);
end
assert(isequal(size(results), [3 4]) && results.loss(2) == 0.5 && day(results.when(3)) == 3)
results(end + 1, :) = {4, 0, "last", when};
results.loss(6) = 9;
assert(isequal(results.run, [1; 2; 3; 4; 0; 0]) && isnat(results.when(6)))

stacked = table(); indexed = table(); byName = table();
fromCells = cell2table(cell(0, 2), 'VariableNames', {'k', 'word'});
sized = table('Size', [0 2], 'VariableTypes', {'double', 'datetime'}, 'VariableNames', {'k', 'when'});
for k = 1:3
    word = {'a'};
    stacked = [stacked; table(k, word)];
    indexed(k, :) = table(k, word);
    byName.k(k) = k; byName.word{k} = 'a';
    fromCells = [fromCells; {k, 'a'}];
    sized(end + 1, :) = {k, when};
end
assert(isequal(stacked, indexed, byName, fromCells) && isequal(stacked.k, sized.k, [1; 2; 3]))
