// Hides the ZeroMemset of Kokkos 4: ours is in KokkosClang/Copies.h.
