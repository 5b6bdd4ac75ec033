// The three symbols that Debian sid's Kokkos needs and that Debian 12's glibc
// and libstdc++ lack. install-kokkos links this as a stand-in for both.

#include <cstdlib>
#include <cstring>
#include <iostream> // Initialises the standard streams, as initStreams promises.
#include <string>

long parseLong(const char *Text, char **End, int Base) asm("__isoc23_strtol");
long parseLong(const char *Text, char **End, int Base) {
  return std::strtol(Text, End, Base);
}

// std::ios_base_library_init()
void initStreams() asm("_ZSt21ios_base_library_initv");
void initStreams() {}

// std::string::_M_replace_cold(): replaces OldSize characters at Place, which
// TailSize more follow, with text that may come from the same string.
void replaceInPlace(
    std::string *, char *Place, size_t OldSize, const char *Text,
    size_t NewSize,
    size_t TailSize) asm("_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"
                         "15_M_replace_coldEPcmPKcmm");
void replaceInPlace(std::string *, char *Place, size_t OldSize,
                    const char *Text, size_t NewSize, size_t TailSize) {
  const std::string Saved(Text, NewSize);
  std::memmove(Place + NewSize, Place + OldSize, TailSize);
  Saved.copy(Place, NewSize);
}
