% Reads one case from each line of standard input, and prints its x as a line of JSON.
1;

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
addpath(fileparts(mfilename('fullpath')))
while ischar(line = fgetl(stdin))
  puts([answer(line) "\n"]);
end
