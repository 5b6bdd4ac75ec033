#include <Kokkos_Core.hpp>

int main(int argc, char **argv) { const Kokkos::ScopeGuard guard(argc, argv); }
