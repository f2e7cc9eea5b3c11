% Reads one case from each line of standard input, and prints its x as a line of JSON.
1;

function text = listed(items)
  text = ['[' strjoin(items(:)', ',') ']'];
end

function text = encoded(x)
  if isstruct(x)
    names = fieldnames(x);
    values = listed([cellfun(@(n) ['"' n '"'], names', 'uni', 0), {encoded(struct2cell(x(:)))}]);
  elseif iscell(x)
    values = listed(cellfun(@encoded, x, 'uni', 0));
  else
    numbers = full(double(x(:)));
    if any(imag(numbers)), numbers = [real(numbers); imag(numbers)]; end
    values = listed(arrayfun(@(n) sprintf('%.13g', n), real(numbers), 'uni', 0));
    values = strrep(strrep(values, 'Inf', 'Infinity'), 'NA', 'NaN');
  end
  text = sprintf('["%s",%s,%s]', class(x), listed(arrayfun(@num2str, size(x), 'uni', 0)), values);
end

function text = answer(source_)
  try
    evalc(source_);
  catch
    text = '"error"';
    return
  end
  text = encoded(x);
end

warning off
while ischar(line = fgetl(stdin))
  puts([answer(line) "\n"]);
end
