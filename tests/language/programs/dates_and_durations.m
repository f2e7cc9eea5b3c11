t = datetime(2024, 2, 28) + days(0:2)';
assert(isequal([year(t) month(t) day(t)], [2024 2 28; 2024 2 29; 2024 3 1]) && isdatetime(t))
assert(isequal(weekday(t), [4; 5; 6]) && day(t(3), 'dayofyear') == 61 && week(t(1)) == 9)
assert(isequal(day(t(1), 'name'), {'Wednesday'}) && isequal(month(t(1), 'shortname'), {'Feb'}))
assert(quarter(t(1)) == 1 && isweekend(t(3) + 1) && isequal(t.Day, [28; 29; 1]))
noon = datetime('2024-02-28 12:30:15');
[h, m, s] = hms(noon); [y, mo, d] = ymd(noon);
assert(isequal([y mo d h m s], datevec(noon)) && hour(noon) + minute(noon) + second(noon) == 57)
assert(strcmp(char(noon), '28-Feb-2024 12:30:15') && strcmp(char(t(1)), '28-Feb-2024'))
assert(string(noon, 'eee d/M/yy h:mm a') == "Wed 28/2/24 12:30 PM" && "on " + t(1) == "on 28-Feb-2024")
assert(strcmp(sprintf('%s!', t(2)), '29-Feb-2024!') && strcmp(datestr(noon, 29), '2024-02-28'))
assert(datetime('28/02/2024', 'InputFormat', 'dd/MM/yyyy') == t(1))
assert(datetime(datenum(noon), 'ConvertFrom', 'datenum') == noon && exceltime(t(1)) == 45350)
assert(datetime(45350, 'ConvertFrom', 'excel') == datetime(20240228, 'ConvertFrom', 'yyyymmdd'))
assert(posixtime(datetime(1970, 1, 2)) == 86400 && juliandate(datetime(2000, 1, 1, 12, 0, 0)) == 2451545)
assert(abs(datenum(datetime('now')) - now) < 1e-3 && numel(date) == 11 && numel(clock) == 6)
noon.Format = 'yyyy-MM-dd''T''HH'; noon.Year = 2023;
assert(strcmp(char(noon), '2023-02-28T12'))

gap = t(3) - t(1);
assert(isduration(gap) && strcmp(char(gap), '48:00:00') && days(gap) == 2 && gap / hours(12) == 4)
assert(minutes(2 * gap / 4 + minutes(1)) == 1441 && strcmp(char(hours(1.5)), '1.5 hr'))
assert(duration(1, 30, 0) == duration('01:30:00') && seconds(timeofday(noon)) == 45015)
assert(milliseconds(seconds(1)) == 1000 && days(years(1)) == 365.2425 && floor(minutes(90), 'hours') == hours(1))
assert(isequal(hours(diff(t)), [24; 24]) && mean(t) == t(2) && sum(diff(t)) == gap)
[latest, where] = max(t);
assert(latest == t(3) && where == 3 && isequal(sort(t, 'descend'), flipud(t)))
assert(isequal(t > '2024-02-28', [false; true; true]) && isequal(isbetween(t, t(1), t(2)), [true; true; false]))
assert(ismember(t(2), t) && interp1(t, [1; 3; 9], t(1) + hours(12)) == 2)
assert(numel(t(1):hours(1):t(2)) == 25 && isequal(t(1):t(3), t'))
monthly = datetime(2024, 1, 31):calmonths(1):datetime(2024, 4, 30);
assert(isequal(day(monthly), [31 29 31 30]) && t(2) + calyears(1) == datetime(2025, 2, 28))
assert(t(1) - calweeks(1) + caldays(7) + calquarters(0) == t(1))
assert(dateshift(t(1), 'end', 'month') == t(2) && dateshift(t(1), 'start', 'month', 'next') == t(3))
assert(dateshift(t(1), 'start', 'week') == datetime(2024, 2, 25))
assert(isequal(fillmissing([0; NaN; 4], 'linear', 'SamplePoints', t(1) + [0; 1; 4]), [0; 1; 4]))
count = 0;
for each = t(1):t(3), count = count + day(each); end
later(3) = t(1);
assert(count == 58 && isequal(isnat(later), [true true false]) && isequaln([NaT(1, 2) t(1)], later))

demand = [5; 7; 6; 1]; when = [t + hours([0; 1; 2]); NaT]; took = minutes([1; 2; 90; 4]);
data = table(when, took, demand);
for file = {'demand.xlsx', 'demand.csv'}
    writetable(data, file{1});
    assert(isequaln(readtable(file{1}), data))
end
assert(iscellstr(readtable('demand.csv', 'DatetimeType', 'text').when))
assert(height(rmmissing(data)) == 3 && height(data(data.when >= t(2), :)) == 2)
sorted = sortrows(data(1:3, :), 'when', 'descend');
assert(isequal(sorted.demand, [6; 7; 5]))
save dates.mat data monthly
kept = load('dates.mat');
assert(isequaln(kept.data, data) && isequal(kept.monthly, monthly) && strcmp(kept.data.took.Format, 'm'))
