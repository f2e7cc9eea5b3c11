% In each paragraph, x must equal y in class and value. They follow MATLAB's manual.

x = textscan('Z47', '%c%c%d');
y = {'Z', '4', int32(7)};

x = textscan('3.14159', '%4.2f%f');
y = {3.14, 159};

x = textscan(sprintf('1,2,\n3,4,5\n'), '%f%f%f', 'Delimiter', ',');
y = {[1; 3], [2; 4], [NaN; 5]};

x = textscan('ff 101 a', '%xu8 %bu8 %s', 'TextType', 'string');
y = {uint8(255), uint8(5), "a"};

c = textscan('b a b', '%C'); x = categories(c{1});
y = {'a'; 'b'};

[a, b] = strread('1 a 2 b', '%d%s'); x = {a, b};
y = {[1; 2], {'a'; 'b'}};

f = fopen('o.txt', 'w'); fprintf(f, '1,2\n3\n'); fclose(f); f = fopen('o.txt');
x = textread('o.txt', '', 'delimiter', ',', 'emptyvalue', -1);
y = [1 2; 3 -1];

f = fopen('lines.txt'); x = {fgetl(f), ftell(f), fgetl(f), fgetl(f), fscanf(f, '%d')};
y = {'温度 1', 13, 'second', '', [7; 8]};

x = readlines('lines.txt', 'EmptyLineRule', 'skip');
y = ["温度 1"; "second"; "7 8"];

f = fopen('o.txt', 'w'); fprintf(f, 'now'); x = {fileread('o.txt'), fopen('all')};
y = {'now', f};

f = fopen('o.txt', 'w', 'n', 'GBK'); fprintf(f, '温'); x = fileread('o.txt', 'Encoding', 'GBK');
y = '温';

d = dir('data\*.CSV');
x = {d.name, d.bytes, isfile('data\runs.csv'), isfolder('DATA'), exist('data/RUNS.csv', 'file')};
y = {'Runs.csv', 30, true, true, 2};

d = dir('**/*.csv'); x = {d.name, ls('g*'), size(dir('none'))};
y = {'Runs.csv', 'gap.txt', [0 1]};

mkdir('a', 'b'); copyfile('gap.txt', 'a/b'); movefile('a/b/*', 'c'); rmdir('a', 's');
x = isfile({'c/gap.txt', 'a/b/gap.txt'});
y = [true false];

x = [copyfile('none', 'b'), rmdir('Data'), isfile(tempname), isfolder(tempdir), isdir(pwd)];
y = logical([0 0 0 1 1]);

t = readtable('data/runs', 'ReadRowNames', true, 'TreatAsMissing', '-999'); x = t{'gd', :};
y = [NaN 4];

t = readtable('Data/Runs.csv', 'ReadVariableNames', false, 'TextType', 'string'); x = t.Var1;
y = ["lm"; "gd"];

o = detectImportOptions('Data/Runs.csv'); o = setvartype(o, 'n', 'char');
o.DataLines = [3 Inf]; o.VariableNames{3} = 'k'; t = readtable('Data/Runs.csv', o); x = t.k;
y = {'4'};

x = readcell('Data/Runs.csv', 'Range', 'A1:B2');
y = {'name', 'err'; 'lm', 0.5};

x = dlmread('Data/Runs.csv', ',', 1, 2);
y = [3; 4];

t = table([1 2], {'a,b'}, 1 > 0, 'RowNames', {'lm'});
writetable(t, 'o.csv', 'WriteRowNames', true); writetable(t, 'o.csv', 'WriteMode', 'append');
x = fileread('o.csv');
y = sprintf('Row,Var1_1,Var1_2,Var2,Var3\nlm,1,2,"a,b",1\n1,2,"a,b",1\n');

t = readtable('Data/Runs.csv');
for k = 1:2, writetable(t, 'o.xlsx', 'Sheet', 'S', 'WriteMode', 'append');
end, x = readtable('o.xlsx', 'Sheet', 'S');
y = [t; t];

writecell({'a', 0.1, []; [1 2], "b", NaN}, 'o.txt', 'Delimiter', 'tab', 'QuoteStrings', true);
x = fileread('o.txt');
y = sprintf('"a"\t\t0.1\t\n1\t2\t"b"\tNaN\n');

writematrix(single([0.1 2]), 'o.csv'); x = readmatrix('o.csv');
y = [0.1 2];

xlswrite('o.xlsx', {'a', 1}, 'S'); [~, s] = xlsfinfo('o.xlsx');
[n, t] = xlsread('o.xlsx', 'S', '', 'basic'); x = {s, sheetnames('o.xlsx'), n, t};
y = {{'Sheet1', 'S'}, ["Sheet1"; "S"], 1, {'a'}};

b = uint8(7); save o.mat b
x = importdata('o.mat');
y = b;

addpath Data; x = {size(readtable('runs.csv')), fgetl(fopen('Runs.csv'))};
y = {[2 3], 'name,err,n'};

for k = 1:2
    f = fopen('made.m', 'w'); fprintf(f, 'function y = made\ny = %d;', k); fclose(f); x(k) = made;
end
copyfile('made.m', 'twin.m'); x(3) = twin;
y = [1 2 2];
