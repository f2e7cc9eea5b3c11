% Predict the strength of concrete from its cement, water and age
clear; clc
data = readmatrix('mixes.csv');
P = data(:, 1:3)';
T = data(:, 4)';
trainSet = 1:90;
testSet = 91:size(P, 2);

%% Try three hidden sizes
sizes = [1 2 4];
errors = zeros(1, 3);
for k = 1:3
    net = train(fitnet(sizes(k)), P(:, trainSet), T(trainSet));
    errors(k) = rms_error(T(testSet), net(P(:, testSet)));
    fprintf('%d neurons: RMSE %.2f\n', sizes(k), errors(k));
end
