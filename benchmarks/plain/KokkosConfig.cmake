# Name this folder as a side's Kokkos to build the benchmarks as plain serial loops.
add_library(Kokkos::kokkos INTERFACE IMPORTED)
target_include_directories(Kokkos::kokkos INTERFACE ${CMAKE_CURRENT_LIST_DIR})
