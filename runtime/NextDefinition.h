#ifndef KOKKOS_CLANG_RUNTIME_NEXTDEFINITION_H
#define KOKKOS_CLANG_RUNTIME_NEXTDEFINITION_H

#include <dlfcn.h>

namespace kokkos_clang {

/// The libc function that one of our own definitions stands in front of.
template <class Function> Function *nextDefinition(const char *Name) {
  void *Found = dlsym(RTLD_NEXT, Name);
  // Where libc was loaded before us, it is the default one and not the next.
  return reinterpret_cast<Function *>(Found ? Found
                                            : dlsym(RTLD_DEFAULT, Name));
}

} // namespace kokkos_clang

#endif
