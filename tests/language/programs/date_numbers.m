% Octave runs this too, and must print the same.
moments = [730000.75; 738945.999; datenum(2024, 2, 29, 0, 5, 9.25)];
for form = [0:17 18:31]
    disp(datestr(moments, form))
end
disp(datestr(moments, 'dddd, mmmm dd yyyy HH:MM:SS.FFF AM'))
disp(datestr([2020 1 2 3 4 5])), disp(datestr(737792)), disp(datestr('2020-03-04', 1))
fprintf('%.6f\n', datenum([2020 1 2; 2021 14 35]), datenum(2020, 1:2, 30), datenum(0, 1, 1));
fprintf('%.6f\n', datenum({'2020-01-02'; '2021-12-31'}), datenum('02-Jan-2020 18:30:00'));
fprintf('%.6f\n', datenum('01/22/2020'), datenum('22.01.2020 6:05 PM', 'dd.mm.yyyy HH:MM PM'));
fprintf('%.6f\n', datenum('20200122', 'yyyymmdd'), addtodate(datenum(2020, 1, 15), 13, 'month'));
fprintf('%g ', datevec(moments), datevec('2020-03-04 05:06:07'), eomday([1900 2000 2024], 2));
[y, m, d] = datevec(moments); [n, name] = weekday(moments, 'long');
fprintf('%g ', y, m, d, n, etime([2020 3 1 0 0 0], [2020 2 28 23 59 1.5])); disp(name)
