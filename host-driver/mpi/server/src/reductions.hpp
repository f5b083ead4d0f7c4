#pragma once

#include <string>

#include "protocol.hpp"
#include "wormfold/call.hpp"

namespace wormfold::mpi {

/// Gives `call` the type and operator of a predefined reduction. One that the driver lacks becomes
/// a UserOp, and the result then says what the routers cannot do.
std::string set_predefined_operator(Call& call, const wire::Reduction& reduction);

}  // namespace wormfold::mpi
