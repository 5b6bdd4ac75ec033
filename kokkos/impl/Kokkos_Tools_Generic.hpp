// Kokkos hands a kernel's label to its tools but not to the executor, so we
// note it on the way.

#pragma once
#pragma clang system_header

#include <KokkosClang/Label.h>

// NOLINTBEGIN(readability-identifier-naming)
#define begin_parallel_for(...) stock_begin_parallel_for(__VA_ARGS__)
#define begin_parallel_reduce(...) stock_begin_parallel_reduce(__VA_ARGS__)
#define begin_parallel_scan(...) stock_begin_parallel_scan(__VA_ARGS__)
// NOLINTEND(readability-identifier-naming)
#include_next <impl/Kokkos_Tools_Generic.hpp>
#undef begin_parallel_for
#undef begin_parallel_reduce
#undef begin_parallel_scan

namespace Kokkos::Tools::Impl {
inline namespace labelled {

template <class Policy, class Functor>
auto begin_parallel_for(const Policy &Work, Functor &Body,
                        const std::string &Label, uint64_t &Id) {
  kokkos_clang::noteLabel<Policy>(Label);
  return Impl::stock_begin_parallel_for(Work, Body, Label, Id);
}

template <class Reducer, class Policy, class Functor>
auto begin_parallel_reduce(const Policy &Work, Functor &Body,
                           const std::string &Label, uint64_t &Id) {
  kokkos_clang::noteLabel<Policy>(Label);
  return Impl::stock_begin_parallel_reduce<Reducer>(Work, Body, Label, Id);
}

template <class Policy, class Functor>
auto begin_parallel_scan(const Policy &Work, Functor &Body,
                         const std::string &Label, uint64_t &Id) {
  kokkos_clang::noteLabel<Policy>(Label);
  return Impl::stock_begin_parallel_scan(Work, Body, Label, Id);
}

} // namespace labelled
} // namespace Kokkos::Tools::Impl
