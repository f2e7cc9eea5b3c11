% Prints the variables of the base workspace as a line of JSON.
function print_base()
  names = evalin('base', 'who')';
  for k = 1:numel(names)
    names{k} = ['"' names{k} '":' encoded(evalin('base', names{k}))];
  end
  puts(['{' strjoin(names, ',') "}\n"]);
end
