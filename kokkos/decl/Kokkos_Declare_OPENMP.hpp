// Declares the OpenMP back end with our executors, allocation, copies and
// fences. Kokkos' own executors stay callable as Stock*.

#pragma once
#pragma clang system_header

// What the executors include must not see the renaming.
#include <OpenMP/Kokkos_OpenMP.hpp>
#include <OpenMP/Kokkos_OpenMP_MDRangePolicy.hpp>

#include <KokkosClang/Allocation.h>
#include <KokkosClang/Copies.h>
#include <KokkosClang/Fences.h>

#include <OpenMP/Kokkos_OpenMP_UniqueToken.hpp>

namespace Kokkos::Impl {
template <class, class, class> class StockParallelFor;
template <class, class, class> class StockParallelReduce;
template <class, class, class> class StockParallelScan;
template <class, class, class, class> class StockParallelScanWithTotal;
} // namespace Kokkos::Impl

#define ParallelFor StockParallelFor
#define ParallelReduce StockParallelReduce
#define ParallelScan StockParallelScan
#define ParallelScanWithTotal StockParallelScanWithTotal
#include_next <decl/Kokkos_Declare_OPENMP.hpp>
#undef ParallelFor
#undef ParallelReduce
#undef ParallelScan
#undef ParallelScanWithTotal

#include <KokkosClang/Executors.h>
