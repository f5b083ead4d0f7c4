// Loading a program takes several times as long as forking it. So rank 0, before any of the
// program's code has run, forks the other ranks. The launcher starts those that it has not.
#pragma once

#include <string_view>

#include "protocol.hpp"

namespace wormfold::mpi {

/// Whether a fork of this process is as good as running the launcher's command again. It is not
/// if a script or a tool stands in between, or if the program has begun.
bool can_fork_siblings(const wire::Board& board, std::string_view command, const char* own_name);

/// Gives 0 in this process and its rank in each new one, which is then the launcher's child.
int fork_siblings(wire::Board& board);

}  // namespace wormfold::mpi
