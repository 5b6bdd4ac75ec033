#include "Libraries.h"

alignas(4) static constexpr unsigned char DeviceBitcode[] = {
#embed "Device.bc"
};

alignas(4) static constexpr unsigned char PtxBitcode[] = {
#embed "Ptx.bc"
};

alignas(4) static constexpr unsigned char PoolBitcode[] = {
#embed "Pool.bc"
};

llvm::StringRef kokkos_clang::poolLibrary() {
  return {reinterpret_cast<const char *>(PoolBitcode), sizeof(PoolBitcode)};
}

llvm::StringRef kokkos_clang::deviceLibrary() {
  return {reinterpret_cast<const char *>(DeviceBitcode), sizeof(DeviceBitcode)};
}

llvm::StringRef kokkos_clang::ptxPrimitives() {
  return {reinterpret_cast<const char *>(PtxBitcode), sizeof(PtxBitcode)};
}
