// A kernel may call into other files, through pointers and vtables, and itself.
// device: other_file pointer virtual function recursive inner_loop
// host: host_only=external-call host_pointer=indirect-call
// RUN: %cxx -O2 -c %inputs/other_file.cpp -o %t.o && rm -f %t.a && llvm-ar rc %t.a %t.o
// RUN: %cxx -O2 %s %t.a -o %t && %run-case %s %t
// RUN: %cxx -O0 -g %s %inputs/other_file.cpp -o %t && %run-case %s %t
#include <Kokkos_Core.hpp>

#include "check.hpp"

#include <functional>
#include <vector>

extern double offset;
double from_other_file(const double *values, int i);
double needs_host(double x);

static double helper(double x) { return -x; }
static double twice(double x) { return 2 * x; }

struct Shape {
  virtual ~Shape() = default;
  virtual double area(int scale) const = 0;
};
struct Square : Shape {
  double side = 3;
  double area(int scale) const override { return scale * side * side; }
};
struct Sum : Shape {
  const Shape *first, *second;
  Sum(const Shape *first, const Shape *second) : first(first), second(second) {}
  double area(int scale) const override {
    return first == second ? scale : -scale;
  }
};

long fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

double sum_of(const Kokkos::View<double *> &a, int begin, int end) {
  const int middle = (begin + end) / 2;
  return end - begin == 1 ? a(begin)
                          : sum_of(a, begin, middle) + sum_of(a, middle, end);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 600;
  const Kokkos::View<double *> a("a", n), b("b", n);
  for (int i = 0; i < n; ++i)
    a(i) = i * i;
  for (const double each : {1, 2}) {
    offset = each;
    Kokkos::parallel_for("other_file", n, [=](int i) {
      b(i) += helper(from_other_file(a.data(), i));
    });
  }
  expect_equal("other file", b(n - 1), -(2 * n + 1));
  Kokkos::parallel_for("host_only", n, [=](int i) { b(i) = needs_host(i); });
  expect_equal("host only", b(n - 1), n);

  for (const auto chosen : {helper, twice, helper})
    Kokkos::parallel_for("pointer", n, [=](int i) { b(i) = chosen(b(i)); });
  expect_equal("pointer", b(n - 1), 2 * n);
  Kokkos::parallel_for(
      "host_pointer", n,
      [b, chosen = argc ? needs_host : twice](int i) { b(i) = chosen(0); });
  expect_equal("host pointer", b(n - 1), 1);

  const Square square;
  const Sum sum(&square, &square);
  const std::vector<const Shape *> shapes = {&square, &sum};
  Kokkos::parallel_for("virtual", n, [b, all = shapes.data()](int i) {
    b(i) = all[i % 2]->area(i);
  });
  expect_equal("virtual", b(10) + b(11), 101);

  const std::function<double(int)> wrapped = [argc](int i) { return i + argc; };
  Kokkos::parallel_for("function", n, [&](int i) { b(i) = wrapped(i); });
  expect_equal("std::function", b(5), 6);

  Kokkos::parallel_for("recursive", n, [=](int i) {
    b(i) = fibonacci(i % 12) + sum_of(a, 0, 1 + i % 4);
  });
  expect_equal("recursive", b(11), 89 + 14);

  Kokkos::parallel_for("inner_loop", 20, [=](int row) {
    Kokkos::parallel_for(30, [=](int i) { b(30 * row + i) = row; });
    Kokkos::parallel_for("a label too long for a short string", 30,
                         [=](int i) { b(30 * row + i) -= i; });
  });
  expect_equal("inner loop", b(n - 1), -10);
}
