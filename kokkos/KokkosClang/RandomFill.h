// Kokkos' fill_random gives each iteration 128 rows, which leaves a GPU idle
// and scatters its stores. Here each element has a stream of its own. So the
// numbers depend neither on the layout nor on where the kernel runs.

#ifndef KOKKOS_CLANG_RANDOM_FILL_H
#define KOKKOS_CLANG_RANDOM_FILL_H

#include <KokkosClang/RandomPools.h>

#include <cstdint>

namespace kokkos_clang {

template <class View, class Pool> struct RandomFill {
  using Value = typename View::non_const_value_type;

  template <class... Index> void operator()(Index... At) const {
    std::uint64_t Place = 0;
    int D = 0;
    ((Place = Place * To.extent(D++) + At), ...);
    auto Generator = Pool::generatorFrom(First.after(Place));
    To(At...) =
        Kokkos::rand<decltype(Generator), Value>::draw(Generator, Low, High);
  }

  View To;
  StreamStart First;
  Value Low, High;
};

template <class View>
auto policyOver(const Kokkos::OpenMP &Space, const View &Elements) {
  if constexpr (View::rank == 1) {
    return Kokkos::RangePolicy<Kokkos::OpenMP>(Space, 0, Elements.extent(0));
  } else {
    using Box = Kokkos::MDRangePolicy<Kokkos::OpenMP, Kokkos::Rank<View::rank>,
                                      Kokkos::IndexType<std::int64_t>>;
    typename Box::point_type Lower{}, Upper{};
    for (unsigned D = 0; D < View::rank; ++D)
      Upper[D] = Elements.extent(D);
    return Box(Space, Lower, Upper);
  }
}

} // namespace kokkos_clang

template <class View, class Pool, class>
void Kokkos::Impl::fill_random(const OpenMP &Space, View To, Pool From,
                               typename View::const_value_type Low,
                               typename View::const_value_type High) {
  if constexpr (View::rank >= 1 && View::rank <= kokkos_clang::MaxRank)
    if (From.streams().exist() && To.size() > 0)
      return Kokkos::parallel_for("Kokkos::fill_random",
                                  kokkos_clang::policyOver(Space, To),
                                  kokkos_clang::RandomFill<View, Pool>{
                                      To, From.streams().takeRun(), Low, High});
  Impl::fill_random<OpenMP, View, Pool, std::int64_t>(Space, To, From, Low,
                                                      High);
}

#endif
