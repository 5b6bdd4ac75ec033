// Prebuilt libraries read and write Views that are on the device.
// device: fill check
// RUN: pkg-config --cflags --libs hdf5-serial > %t.flags
// RUN: %cxx -O2 %s @%t.flags -lblas -o %t && rm -rf %t.d && mkdir %t.d && cd %t.d && %run-case %s %t
#include <Kokkos_Core.hpp>
#include <cblas.h>
#include <hdf5.h>

#include "check.hpp"

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const hsize_t n = 100000;
  const Kokkos::View<double *> x("x", n), y("y", n);
  const auto fill = [&](double scale) {
    Kokkos::parallel_for("fill", n, [=](int i) { x(i) = y(i) = scale * i; });
  };
  const auto check = [&](const char *what, double scale) {
    int wrong = 0;
    Kokkos::parallel_reduce(
        "check", n, [=](int i, int &sum) { sum += y(i) != scale * i; }, wrong);
    expect_equal(what, wrong, 0);
  };
  fill(1);
  cblas_daxpy(n, 2, x.data(), 1, y.data(), 1);
  check("daxpy", 3);

  const hid_t file = H5Fcreate("x.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t set =
      H5Dcreate2(file, "x", H5T_NATIVE_DOUBLE, H5Screate_simple(1, &n, nullptr),
                 H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  fill(5);
  H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, x.data());
  fill(7);
  H5Dread(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, y.data());
  check("HDF5", 5);
}
