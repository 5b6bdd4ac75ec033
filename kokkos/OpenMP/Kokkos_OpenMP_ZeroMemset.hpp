// Hides the ZeroMemset of Kokkos 5: ours is in KokkosClang/Copies.h.
