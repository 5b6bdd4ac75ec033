#ifndef KOKKOS_CLANG_RUNTIME_SCHEDULE_MAILBOXREADER_H
#define KOKKOS_CLANG_RUNTIME_SCHEDULE_MAILBOXREADER_H

#include "common/Grid.h"

#include <optional>
#include <string>

namespace kokkos_clang {

/// Formats the messages that have arrived whole, and appends them to \p Output.
/// Stops at one that ends the program, and returns it.
std::optional<std::string> readMessages(Mailbox &Box, std::string &Output);

} // namespace kokkos_clang

#endif
