% Some work for Octave, with its results checked. Each job has a size of its own.
rand("seed", 1);
product = @(a, b) sum(permute(a, [1 3 2]) .* permute(b, [3 2 1]), 3);

a = rand(37, 11);
b = rand(11, 5);
assert(a * b, product(a, b), 1e-8);
assert(a' * a, product(a', a), 1e-8);

z = complex(rand(1234, 1), rand(1234, 1));
assert(dot(z, flipud(z)), sum(conj(z) .* flipud(z)), 1e-8);

h = complex(rand(70), rand(70));
h += h';
[vectors, values] = eig(h);
assert(product(h, vectors), vectors .* diag(values)', 1e-8);
assert(product(h, inv(h)), eye(70), 1e-8);
disp("right");
