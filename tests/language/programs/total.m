function s = total(map)
s = sum(cell2mat(values(map)));
end
