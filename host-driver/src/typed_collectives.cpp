#include "wormfold/typed_collectives.hpp"

#include <fmt/core.h>

#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {

Call Operator::call(Collective collective, std::size_t count, const Element& element) const {
  Call call{.collective = collective, .op = op_, .user_op = user_op_, .count = count};
  if (user_op_) {
    if (user_op_->element_size == element.size) return call;
    throw BadInput{fmt::format("the operator takes elements of {} bytes, but these have {}",
                               user_op_->element_size, element.size)};
  }
  if (!element.type || element.located != has_location(op_)) {
    throw BadInput{
        fmt::format("the operator {} takes {}; other elements need a user_operator", name_of(op_),
                    has_location(op_) ? "Located<int32_t>, Located<uint32_t> or Located<float>"
                                      : "integers, float or double")};
  }
  call.type = *element.type;
  return call;
}

}  // namespace wormfold
