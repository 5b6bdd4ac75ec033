// Succeeds only if Kokkos links, loads, has View::HostMirror and shares the
// program's OpenMP runtime.

#include <Kokkos_Core.hpp>
#include <Kokkos_Sort.hpp>

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard Guard(argc, argv);
  constexpr int Size = 1000;
  const Kokkos::View<int *>::HostMirror Ones("ones", Size);
  Kokkos::deep_copy(Ones, 1);
  int Total = 0;
  Kokkos::parallel_reduce(
      Size, KOKKOS_LAMBDA(int I, int &Sum) { Sum += Ones(I); }, Total);
  return Total == Size ? 0 : 1;
}
