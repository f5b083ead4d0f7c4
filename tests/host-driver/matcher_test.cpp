#include "../../host-driver/src/matcher.hpp"

#include <list>
#include <random>

#include "support/catch.hpp"

using namespace wormfold;
using driver::Envelope;

namespace {

using Waiting = std::list<std::pair<Envelope, int>>;

bool fits(const Envelope& wanted, const Envelope& sent) {
  return wanted.context == sent.context &&
         (wanted.peer == kAnySource || wanted.peer == sent.peer) &&
         (wanted.tag == kAnyTag || wanted.tag == sent.tag);
}

std::optional<int> take_first_if(Waiting& waiting, const auto& predicate) {
  const auto found = std::ranges::find_if(waiting, predicate, &Waiting::value_type::first);
  if (found == waiting.end()) return std::nullopt;
  const int number = found->second;
  waiting.erase(found);
  return number;
}

}  // namespace

TEST_CASE("the matcher agrees with a search of two plain queues") {
  std::mt19937 random(GENERATE(range(0U, 20U)));
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  driver::Matcher<int, int> matcher;
  Waiting receives;
  Waiting messages;
  for (int number = 0; number < 400; ++number) {
    Envelope envelope{static_cast<std::uint32_t>(below(2)), below(3), below(3)};
    if (below(2) == 0) {
      const auto expected = take_first_if(receives, [&](auto one) { return fits(one, envelope); });
      REQUIRE(matcher.arrive(envelope, number) == expected);
      if (!expected) messages.emplace_back(envelope, number);
      continue;
    }
    // Wildcards start late, when messages are already waiting.
    if (below(400) < number / 2) envelope.peer = kAnySource;
    if (below(400) < number / 2) envelope.tag = kAnyTag;
    const auto expected = take_first_if(messages, [&](auto one) { return fits(envelope, one); });
    const int* probed = matcher.probe(envelope);
    REQUIRE((probed != nullptr ? std::optional{*probed} : std::nullopt) == expected);
    REQUIRE(matcher.take(envelope) == expected);
    if (expected) continue;
    matcher.post(envelope, number);
    receives.emplace_back(envelope, number);
  }
}
