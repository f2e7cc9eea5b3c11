% Batch back-propagation for a 3-8-2 network on 20 samples, with the toolbox's functions.
SamNum = 20; InDim = 3; HiddenUnitNum = 8; OutDim = 2;
SamIn = 2 * rand(InDim, SamNum) - 1;
SamOut = [SamIn(1,:) .* SamIn(2,:); sin(SamIn(3,:))] + 0.01 * randn(OutDim, SamNum);
MaxEpochs = 80000; lr = 0.01; E0 = 1e-9;
W1 = 0.5 * rand(HiddenUnitNum, InDim) - 0.1;
B1 = 0.5 * rand(HiddenUnitNum, 1) - 0.1;
W2 = 0.5 * rand(OutDim, HiddenUnitNum) - 0.1;
B2 = 0.5 * rand(OutDim, 1) - 0.1;
ErrHistory = [];
for i = 1:MaxEpochs
    HiddenOut = logsig(W1 * SamIn + repmat(B1, 1, SamNum));
    NetworkOut = W2 * HiddenOut + repmat(B2, 1, SamNum);
    Error = SamOut - NetworkOut;
    SSE = sumsqr(Error);
    ErrHistory = [ErrHistory SSE];
    if SSE < E0, break, end
    Delta2 = Error;
    Delta1 = W2' * Delta2 .* HiddenOut .* (1 - HiddenOut);
    dW2 = Delta2 * HiddenOut';
    dB2 = Delta2 * ones(SamNum, 1);
    dW1 = Delta1 * SamIn';
    dB1 = Delta1 * ones(SamNum, 1);
    W2 = W2 + lr * dW2;
    B2 = B2 + lr * dB2;
    W1 = W1 + lr * dW1;
    B1 = B1 + lr * dB1;
end
result = SSE;
