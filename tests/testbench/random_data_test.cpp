// A seed that a user noted down must give the same data in every release.
#include "wormfold/random_data.hpp"

#include "support/catch.hpp"

namespace wormfold {
namespace {

TEST_CASE("random data of every type and operator is that of release 0.1.0") {
  std::uint64_t digest = 0;
  for (const auto& type : hw::names<DataType>) {
    for (const auto& op : hw::names<Op>) {
      if (!applies(op.first, type.first)) continue;
      for (const auto collective : {Collective::allreduce, Collective::allgather}) {
        const Call call{.collective = collective, .type = type.first, .op = op.first, .count = 99};
        for (const std::byte byte : random_input(call, 5, 7, 3)) {
          digest = digest * 1'000'003 + std::to_integer<unsigned>(byte);
        }
      }
    }
  }
  CHECK(digest == 0xa21864d4d62a5a10U);
}

}  // namespace
}  // namespace wormfold
