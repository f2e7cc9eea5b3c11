"""The plain forms of MATLAB's functions, the most used first.

Each line has a function's names, a pattern for its arguments, the Python, and what that gives.
Lines without a name are further outputs. The first form that fits is taken. `patterns` explains
the letters, and `special` has the functions whose Python no pattern can give.
"""

FORMS = """
length      | m         | max({0}.shape) -> int scalar
length numel | ?        | {0:count} -> int scalar
sum         | b         | np.count_nonzero({0}) -> int scalar
sum         | v D?      | np.sum({0}) -> like scalar
sum         | M d?      | np.sum({0}, axis={1}) -> like reduced
max         | v []? D?  | np.max({0}) -> like scalar
            |           | np.argmax({0}) -> position scalar
max         | M []? d?  | np.max({0}, axis={2}) -> like reduced
            |           | np.argmax({0}, axis={2}) -> position reduced
max         | s s       | max({0}, {1}) -> joined scalar
max         | e e       | np.maximum({0}, {1}) -> joined each
max         | a [] 'all' | np.max({0}) -> like scalar
min         | v []? D?  | np.min({0}) -> like scalar
            |           | np.argmin({0}) -> position scalar
min         | M []? d?  | np.min({0}, axis={2}) -> like reduced
            |           | np.argmin({0}, axis={2}) -> position reduced
min         | s s       | min({0}, {1}) -> joined scalar
min         | e e       | np.minimum({0}, {1}) -> joined each
min         | a [] 'all' | np.min({0}) -> like scalar
abs         | s         | abs({0}) -> like scalar
abs         | e         | np.abs({0}) -> like each
mean        | v D?      | np.mean({0}) -> float scalar
mean        | M d?      | np.mean({0}, axis={1}) -> float reduced
mean        | v 'omitnan' | np.nanmean({0}) -> float scalar
mean        | M d? 'omitnan' | np.nanmean({0}, axis={1}) -> float reduced
sum         | a 'all'   | np.sum({0}) -> like scalar
mean        | a 'all'   | np.mean({0}) -> float scalar
any all     | a 'all'   | np.{name}({0}) -> bool scalar
mean2       | a         | np.mean({0}) -> float scalar
sqrt exp sin cos tanh log | e | np.{name}({0}) -> float each
tan sinh cosh log10 log2 log1p expm1 | e | np.{name}({0}) -> float each
asin acos atan asinh acosh atanh | e         | np.arc{rest}({0}) -> float each
atan2       | e e       | np.arctan2({0}, {1}) -> float each
sind cosd tand | e         | np.{stem}(np.radians({0})) -> float each
sech        | e         | 1 / np.cosh({0}) -> float each
randperm    | n n?      | randperm({all}) -> position row
pi          |           | np.pi -> float scalar
round       | i         | {0} -> kept same
round       | f         | int(rounded({0})) -> int scalar
round       | e         | rounded({0}) -> float each
round       | e n       | rounded({0} * 10.0 ** {1}) / 10.0 ** {1} -> float each
find        | B         | np.flatnonzero({0}) -> position same
find        | B 1 'first'? | np.flatnonzero({0})[:1] -> position same
find        | B 1 'last' | np.flatnonzero({0})[-1:] -> position same
find        | B n       | np.flatnonzero({0})[: {1}] -> position same
find        | T         | np.flatnonzero({0}.T) -> position column
find        | T         | np.nonzero({0}.T)[1] -> position column
            |           | np.nonzero({0}.T)[0] -> position column
corrcoef    | A A       | np.corrcoef({0}, {1}) -> float matrix
corrcoef    | m         | np.corrcoef({0}, rowvar=False) -> float matrix
corr        | c c       | np.corrcoef({0}, {1})[0, 1] -> float scalar
corr2       | A A       | np.corrcoef({0}, {1})[0, 1] -> float scalar
tic         |           | perf_counter() -> float scalar
toc         | s         | perf_counter() - {0} -> float scalar
cputime     |           | process_time() -> float scalar
meshgrid    | V V       | np.meshgrid({0}, {1})[0] -> joined matrix
            |           | np.meshgrid({0}, {1})[1] -> joined matrix
meshgrid    | V         | np.meshgrid({0}, {0})[0] -> like matrix
            |           | np.meshgrid({0}, {0})[1] -> like matrix
ndgrid      | V V       | np.meshgrid({0}, {1}, indexing="ij")[0] -> joined matrix
            |           | np.meshgrid({0}, {1}, indexing="ij")[1] -> joined matrix
norm        | s         | abs({0}) -> like scalar
norm        | v 2?      | np.linalg.norm({0}) -> float scalar
norm        | a 'fro'   | np.linalg.norm({0}) -> float scalar
norm        | m         | np.linalg.norm({0}, 2) -> float scalar
norm        | a s       | np.linalg.norm({0}, {1}) -> float scalar
vecnorm     | M 2? d?   | np.linalg.norm({0}, axis={2}) -> float reduced
mod         | e e       | {0} % {1} -> joined each
rem         | p p       | {0} % {1} -> joined each
rem         | e e       | np.fmod({0}, {1}) -> joined each
double full | i         | {0} -> kept same
double      | e         | {0:float} -> float each
double      | t         | np.array([ord(letter) for letter in {0}]) -> int row
full real   | a         | {0} -> kept same
logical     | e         | {0} != 0 -> bool each
linspace    | s s n     | np.linspace({0}, {1}, {2}) -> float row
linspace    | s s       | np.linspace({0}, {1}, 100) -> float row
logspace    | s s n     | np.logspace({0}, {1}, {2}) -> float row
floor ceil fix | i         | {0} -> kept same
floor ceil  | f         | math.{name}({0}) -> int scalar
floor ceil  | e         | np.{name}({0}) -> float each
fix         | f         | int({0}) -> int scalar
fix         | e         | np.trunc({0}) -> float each
NaN nan     |           | np.nan -> float scalar
Inf inf     |           | np.inf -> float scalar
false       |           | False -> bool scalar
true        |           | True -> bool scalar
eps         |           | np.finfo(float).eps -> float scalar
realmax     |           | np.finfo(float).max -> float scalar
realmin     |           | np.finfo(float).tiny -> float scalar
sort        | v D? 'ascend'? | np.sort({0}) -> like same
            |           | np.argsort({0}, stable=True) -> position same
sort        | v D? 'descend' | np.sort({0})[::-1] -> like same
            |           | np.argsort(-{0}, stable=True) -> position same
sort        | m d? 'ascend'? | np.sort({0}, axis={1}) -> like same
            |           | np.argsort({0}, axis={1}, stable=True) -> position same
sort        | m d? 'descend' | -np.sort(-{0}, axis={1}) -> like same
            |           | np.argsort(-{0}, axis={1}, stable=True) -> position same
sortrows    | m         | {0}[np.lexsort({0}.T[::-1])] -> like same
            |           | np.lexsort({0}.T[::-1]) -> position column
sortrows    | m k       | {0}[np.argsort({0}[:, {1}], stable=True)] -> like same
            |           | np.argsort({0}[:, {1}], stable=True) -> position column
eye         | n n?      | np.eye({all}) -> float matrix
setdiff     | P P       | np.setdiff1d({0}, {1}) -> position same
setdiff     | V V       | np.setdiff1d({0}, {1}) -> like same
union       | V V       | np.union1d({0}, {1}) -> joined same
intersect   | V V       | np.intersect1d({0}, {1}) -> joined same
diag        | v         | np.diag({0}) -> like matrix
diag        | m         | {0}.diagonal().copy() -> like column
unique      | v         | np.unique({0}) -> like same
            |           | np.unique({0}, return_index=True)[1] -> position column
            |           | np.unique({0}, return_inverse=True)[1] -> position column
histc       | v v       | np.histogram({0}, [*{1}, {1}[-1]])[0] -> int same
unique      | m         | np.unique({0}) -> like column
unique      | m 'rows'  | np.unique({0}, axis=0) -> like same
trace       | M         | np.trace({0}) -> like scalar
ismember    | t l       | {0} in {1} -> bool scalar
ismember    | s V       | {0} in {1} -> bool scalar
ismember    | a a       | np.isin({0}, {1}) -> bool same
std var     | s         | 0.0 -> float scalar
std var     | v 0? D?   | np.{name}({0}, ddof=1) -> float scalar
std var     | v 1 D?    | np.{name}({0}) -> float scalar
std var     | M 0? d?   | np.{name}({0}, axis={2}, ddof=1) -> float reduced
std var     | M 1 d?    | np.{name}({0}, axis={2}) -> float reduced
cov         | m         | np.cov({0}, rowvar=False) -> float matrix
isempty     | o         | {0} is None -> bool scalar
isempty     | ?         | {0:count} == 0 -> bool scalar
isnan isinf isfinite | e         | np.{name}({0}) -> bool each
sign        | e         | np.sign({0}) -> like each
prod        | v D?      | np.prod({0:float}) -> float scalar
prod        | M d?      | np.prod({0:float}, axis={1}) -> float reduced
median      | v D?      | np.median({0}) -> float scalar
median      | M d?      | np.median({0}, axis={1}) -> float reduced
any all     | v D?      | np.{name}({0}) -> bool scalar
any all     | M d?      | np.{name}({0}, axis={1}) -> bool reduced
mode        | v         | most_common({0}) -> like scalar
range       | v         | np.ptp({0}) -> like scalar
rms         | v         | np.sqrt(np.mean({0} ** 2)) -> float scalar
immse       | e e       | np.mean(({0} - {1}) ** 2) -> float scalar
nnz         | a         | np.count_nonzero({0}) -> int scalar
cumsum cumprod diff | v         | np.{name}({0}) -> like same
cumsum cumprod | M d?      | np.{name}({0}, axis={1}) -> like matrix
cummin      | v         | np.minimum.accumulate({0}) -> like same
cummax      | v         | np.maximum.accumulate({0}) -> like same
diff        | M 1? d?   | np.diff({0}, axis={2}) -> like matrix
flip fliplr | r         | {0}[::-1] -> kept same
flip flipud | c         | {0}[::-1] -> kept same
flip flipud | m         | {0}[::-1] -> kept same
fliplr      | m         | {0}[:, ::-1] -> kept same
rot90       | m n?      | np.rot90({all}) -> kept same
circshift   | v n       | np.roll({0}, {1}) -> like same
triu tril   | m n?      | np.{name}({all}) -> like same
squeeze     | N         | np.squeeze({0}) -> kept traced
squeeze     | a         | {0} -> kept same
inv         | s         | 1 / {0} -> float scalar
inv pinv    | M         | np.linalg.{name}({0}) -> float matrix
det cond    | M         | np.linalg.{name}({0}) -> float scalar
rank        | M         | np.linalg.matrix_rank({0}) -> int scalar
dot         | V V       | {0} @ {1} -> joined scalar
kron        | M M       | np.kron({0}, {1}) -> joined matrix
ndims       | N         | {0}.ndim -> int scalar
polyfit     | V V n     | np.polyfit({0}, {1}, {2}) -> float row
polyval     | V e       | np.polyval({0}, {1}) -> float each
interp1     | v v e 'linear'? | np.interp({2}, {0}, {1}, left=np.nan, right=np.nan) -> float each
trapz       | v v       | np.trapezoid({1}, {0}) -> float scalar
conv        | V V       | np.convolve({0}, {1}) -> joined same
filter      | V V v     | lfilter({0}, {1}, {2}) -> float traced
pdist2      | M M       | cdist({0}, {1}) -> float matrix
zscore      | v         | ({0} - np.mean({0})) / np.std({0}, ddof=1) -> float same
            |           | np.mean({0}) -> float scalar
            |           | np.std({0}, ddof=1) -> float scalar
zscore      | m         | ({0} - {0}.mean(axis=0)) / {0}.std(axis=0, ddof=1) -> float same
            |           | {0}.mean(axis=0) -> float row
            |           | {0}.std(axis=0, ddof=1) -> float row
normalize   | v         | ({0} - np.mean({0})) / np.std({0}, ddof=1) -> float same
normalize   | m         | ({0} - {0}.mean(axis=0)) / {0}.std(axis=0, ddof=1) -> float same
normalize   | a 'range' | ({0} - {0}.min(axis=0)) / np.ptp({0}, axis=0) -> float same
rescale     | a         | ({0} - np.min({0})) / np.ptp({0}) -> float same
confusionmat | v v       | confusion_matrix({0}, {1}) -> int matrix
factorial   | n         | math.factorial({0}) -> int scalar
xor         | e e       | np.logical_xor({0}, {1}) -> bool each
hypot       | e e       | np.hypot({0}, {1}) -> float each
isequal     | s s       | {0} == {1} -> bool scalar
isequal     | a a       | np.array_equal({0}, {1}) -> bool scalar
ind2sub     | V K       | np.unravel_index({1}, {0}, order="F")[0] -> position traced
            |           | np.unravel_index({1}, {0}, order="F")[1] -> position traced
sub2ind     | V K K     | np.ravel_multi_index(({1}, {2}), {0}, order="F") -> position traced
strcmp isequal | t t       | {0} == {1} -> bool scalar
strcmp      | l t       | np.array({0}) == {1} -> bool vector
strcmpi     | t t       | {0}.lower() == {1}.lower() -> bool scalar
upper lower | t         | {0}.{name}() -> text
strtrim     | t         | {0}.strip() -> text
strrep      | t t t     | {0}.replace({1}, {2}) -> text
strjoin     | l t       | {1}.join({0}) -> text
contains    | t t       | {1} in {0} -> bool scalar
char string | t         | {0} -> text
str2double  | t         | float({0}) -> float scalar
newline     |           | "\\n" -> text
fullfile    | t t t?    | str(Path({all})) -> text
isfile      | t         | Path({0}).is_file() -> bool scalar
isfield     | S t       | {1} in {0} -> bool scalar
fieldnames  | S         | list({0}) -> list
"""
