% In each paragraph, x must equal y in class and value. Octave agrees, which a test checks.

x = textscan('202103', '%4d%2d');
y = {int32(2021), int32(3)};

x = textscan(sprintf('1,2,5\n3,4,7\n'), '%f%f%*[^\n]', 'Delimiter', ',');
y = {[1; 3], [2; 4]};

x = textscan('1,,3', '%f%f%f', 'Delimiter', ',', 'EmptyValue', -1);
y = {1, -1, 3};

x = textscan('1;;2', '%f%f', 'Delimiter', ';', 'MultipleDelimsAsOne', 1);
y = {1, 2};

x = textscan('NA,2', '%f%f', 'Delimiter', ',', 'TreatAsEmpty', 'NA');
y = {NaN, 2};

x = textscan('"a, b",c d', '%q%s', 'Delimiter', ',');
y = {{'a, b'}, {'c d'}};

x = textscan('Level1 2.5 Level2 1d2', 'Level%u8 %f32');
y = {uint8([1; 2]), single([2.5; 100])};

x = textscan('ab12cd3', '%[a-z]%f');
y = {{'ab'; 'cd'}, [12; 3]};

x = textscan('1 2 3', '%f%f');
y = {[1; 3], 2};

x = textscan(sprintf('1 2\n3\n'), '%f%f');
y = {[1; 3], [2; NaN]};

x = textscan(sprintf('1\n2 3\n4'), '%f%f');
y = {[1; 3], [2; 4]};

x = textscan(sprintf('h\n1 2 # a\n# b\n3 4'), '', 'HeaderLines', 1, 'CommentStyle', '#');
y = {[1; 3], [2; 4]};

x = textscan(sprintf('a b\nc'), '%s', 'Delimiter', '\n');
y = {{'a b'; 'c'}};

x = textscan('1 2 a', '%f%f%s', 'CollectOutput', true);
y = {[1 2], {'a'}};

x = textscan('1,2 3,4', '%f,%f');
y = {[1; 3], [2; 4]};

f = fopen('o.txt', 'w'); fprintf(f, '%d\n', 1:4); fclose(f); f = fopen('o.txt');
textscan(f, '%f', 2); x = textscan(f, '%f');
y = {[3; 4]};

f = fopen('o.txt', 'w'); fprintf(f, '%d %d\n', 1:4); fclose(f); f = fopen('o.txt');
x = {fscanf(f, '%d', 1), fgetl(f), ftell(f), feof(f)>0, fscanf(f, '%f', [1 2])};
y = {1, ' 2', 4, false, [3 4]};

f = fopen('o.txt', 'w'); fprintf(f, 'abc\n'); fclose(f); f = fopen('o.txt'); fseek(f, -3, 'eof');
x = {fgets(f, 1), fgets(f), fgetl(f)}; frewind(f); x{4} = fread(f, [1 2], '*char');
y = {'b', ['c' 10], -1, 'ab'};

f = fopen('o.bin', 'w+', 'b'); fwrite(f, [1 258], 'uint16'); frewind(f);
x = fread(f, 'uint8=>uint8');
y = uint8([0; 1; 1; 2]);

f = fopen('o.txt', 'w'); fprintf(f, 'a'); fclose(f); f = fopen('o.txt', 'a'); fprintf(f, 'b');
fclose('all'); x = fileread('o.txt');
y = 'ab';

dlmwrite('o.txt', [1.5 pi], 'precision', '%.3f'); x = fileread('o.txt');
y = sprintf('1.500,3.142\n');

dlmwrite('o.txt', 1:2, '\t', 1, 1); x = fileread('o.txt');
y = sprintf('\t\t\n\t1\t2\n');

dlmwrite('o', 1); dlmwrite('o', [3.1416 2], '-append', 'delimiter', ';', 'newline', 'pc');
x = fileread('o');
y = sprintf('1\n3.1416;2\r\n');

csvwrite('o.csv', [1 2; 3 4], 1, 1); x = csvread('o.csv', 1, 1);
y = [1 2; 3 4];

[a, b, c] = fileparts('p/q.r.s'); x = {a, b, c, fullfile('a/', 'b'), filesep, pathsep};
y = {'p', 'q.r', '.s', 'a/b', '/', ':'};

f = fopen('o.txt', 'w'); fprintf(f, '%d\n', 1:9000); fclose(f); f = fopen('o.txt');
a = fgetl(f); a(1) = 'x'; while ~feof(f), b = fgetl(f); end, frewind(f); x = {a, b, fgetl(f)};
y = {'x', '9000', '1'};
