% A value as JSON: its class, its size and its elements.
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

function text = listed(items)
  text = ['[' strjoin(items(:)', ',') ']'];
end
