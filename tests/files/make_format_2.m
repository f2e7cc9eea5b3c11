% How format_2.mat was made. Keep that file as it is: every later nntoolbox must open it.
% Format 2 adds the classes of our own, whose names start with nntoolbox_.
global shared
shared = uint8(200);
words = ["up", "温度"; "", "down"];
kind = categorical({'b'; ''}, {'b', 'a'}, 'Ordinal', true);
runs = table([0.5; 2], kind, 'VariableNames', {'error (m)', 'kind'}, 'RowNames', {'lm', 'gd'});
runs.Properties.VariableUnits = {'m', ''};
w = [1 2];
model.act = @(x) w * x;
model.named = @tanh;
pages = cat(3, 'ab', 'cd');
fieldless = repmat(struct(), 2, 1);
stream = RandStream('mt19937ar', 'Seed', 4);
folds = cvpartition(4, 'LeaveOut');
problem = MException('lab:empty', 'No data.');
save format_2.mat
