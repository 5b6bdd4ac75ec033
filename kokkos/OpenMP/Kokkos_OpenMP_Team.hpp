// Gives a TeamPolicy our member type, and teams larger than the thread count.

#pragma once
#pragma clang system_header

#include <KokkosClang/TeamMember.h>
#include <Kokkos_BitManipulation.hpp>
#include <OpenMP/Kokkos_OpenMP_Instance.hpp>

#include <sstream>
#include <string>

namespace Kokkos::Impl {
template <class, class...> class StockTeamPolicy;
} // namespace Kokkos::Impl

#define TeamPolicyInternal StockTeamPolicy
#include_next <OpenMP/Kokkos_OpenMP_Team.hpp>
#undef TeamPolicyInternal

namespace Kokkos::Impl {

template <class... Traits>
class TeamPolicyInternal<OpenMP, Traits...>
    : public StockTeamPolicy<OpenMP, Traits...> {
  using Stock = StockTeamPolicy<OpenMP, Traits...>;

public:
  using execution_policy = TeamPolicyInternal;
  using member_type = kokkos_clang::TeamMember;

  using Stock::Stock;

  template <class... Others>
  TeamPolicyInternal(const TeamPolicyInternal<OpenMP, Others...> &Other)
      : Stock(Other) {}

  TeamPolicyInternal(const OpenMP &Space, int Teams, int Size, int = 1)
      : Stock(Space, Teams, Size < 1 ? Size : 1) {
    if (Size > kokkos_clang::MaxTeamSize)
      throw_runtime_exception("Kokkos::TeamPolicy<OpenMP>: Requested too large "
                              "team size. Requested: " +
                              std::to_string(Size) + ", Maximum: " +
                              std::to_string(kokkos_clang::MaxTeamSize));
    this->impl_set_team_size(Size);
  }
  TeamPolicyInternal(const OpenMP &Space, int Teams, int Size, const AUTO_t &)
      : Stock(Space, Teams, 1, AUTO) {
    this->impl_set_team_size(
        TeamPolicyInternal(Space, Teams, Size).team_size());
  }
  TeamPolicyInternal(int Teams, int Size, int = 1)
      : TeamPolicyInternal(OpenMP(), Teams, Size) {}
  TeamPolicyInternal(int Teams, int Size, const AUTO_t &)
      : TeamPolicyInternal(OpenMP(), Teams, Size, AUTO) {}

  TeamPolicyInternal &set_chunk_size(typename Stock::traits::index_type Teams) {
    Stock::set_chunk_size(Teams);
    return *this;
  }

  template <class... Sizes>
  TeamPolicyInternal &set_scratch_size(const int &Level, const Sizes &...Each) {
    Stock::set_scratch_size(Level, Each...);
    return *this;
  }
};

} // namespace Kokkos::Impl
