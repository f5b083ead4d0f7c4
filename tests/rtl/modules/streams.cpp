#include "streams.hpp"

#include <algorithm>

namespace wormfold::rtl {
namespace {

constexpr int kMessages = 17;
constexpr int kClosingMessage = 8;

Word combined(hw::Op op, Word a, Word b) {
  return op == hw::Op::sum ? a + b : op == hw::Op::prod ? a * b : a ^ b;
}

/// What a fold makes of one more header.
void join(hw::Operation& joined, const hw::Operation& other) {
  const hw::Disagreement found{.operation = joined.call != other.call || joined.op != other.op ||
                                            joined.delivery != other.delivery,
                               .root = joined.root != other.root,
                               .data_type = joined.data_type != other.data_type,
                               .length = joined.bytes != other.bytes};
  joined.disagreement = hw::Disagreement::unpack(joined.disagreement.pack() |
                                                 other.disagreement.pack() | found.pack());
}

}  // namespace

Streams::Streams(Dut& dut, Dice& dice) : dut_{dut}, dice_{dice}, links_{dut.parameter("Links")} {}

std::deque<Streams::Flit> Streams::flits_of(const Messages& messages) {
  std::deque<Flit> flits;
  for (int number = 0; const Message& message : messages) {
    for (const Word& word : message) {
      flits.push_back({word, &word == &message.back(), number > kClosingMessage});
    }
    ++number;
  }
  return flits;
}

Streams::Message Streams::any_message(int number, unsigned pivot) {
  auto header = dice_.any<hw::Operation>();
  if (dice_.percent(70)) header.disagreement = {};
  header.delivery = number == kClosingMessage ? hw::Delivery::close : hw::Delivery(dice_.below(3));
  header.op = dice_.coin() ? hw::Op::sum : hw::Op::bxor;
  header.data_type = hw::DataType::u64;
  header.root = pivot - 1 + dice_.below(3);
  Message message(number == kClosingMessage ? 1 : 1 + dice_.below(7));
  for (Word& word : message) word = dice_.word();
  message[0] = header.pack();
  return message;
}

Streams::Message Streams::any_datagram(int number, unsigned pivot) {
  Message message = any_message(number, pivot);
  auto header = hw::Operation::unpack(message[0]);
  if (header.delivery != hw::Delivery::close) header.delivery = hw::Delivery::all;
  message[0] = header.pack();
  return message;
}

hw::Target Streams::any_target(unsigned port) {
  return {dice_.percent(80) ? port : hw::kPortNone, dice_.any<hw::RuleId>()};
}

void Streams::feed(int input, hw::RuleId rule, const Messages& messages) {
  // Each feed has an outlet of its own on its input, by which its credits find it.
  const hw::Outlet sender{dice_.coin(), hw::RuleId::unpack(~rule.pack())};
  feeds_.push_back({input,
                    {.sender = sender, .lane = rule, .collective = true},
                    dut_.parameter("Depth"),
                    flits_of(messages)});
}

Streams::FoldRule Streams::any_fold_rule() {
  const int link = dice_.below(links_);
  const std::array inputs{link, (link + 1) % links_, links_};
  unsigned present = 0;
  while (present == 0) present = (dice_.bits(3) | dice_.bits(3)) & (links_ > 1 ? 0b111 : 0b101);
  const auto port = [&](int i) { return (present & bit_at(i)) != 0 ? inputs[i] : hw::kPortNone; };

  auto rule = dice_.any<hw::Rule>();
  rule.datagrams = false;
  rule.enabled = true;
  rule.from_host = (present & bit_at(2)) != 0;
  rule.source0 = port(0);
  rule.source1 = port(1);
  rule.target0 = any_target(dice_.below(links_));
  rule.to_host |= rule.target0.port == hw::kPortNone;
  return {rule, inputs, present};
}

void Streams::add_merge(unsigned channel) {
  const hw::RuleId id{hw::Engine::fold, channel};
  auto [rule, inputs, present] = any_fold_rule();
  rule.datagrams = true;
  Rule& entry = rules_[id.pack()] = {{id, rule}};
  for (int i = 0; i < 3; ++i) {
    if ((present & bit_at(i)) == 0) continue;
    Messages messages;
    while (messages.size() < kClosingMessage) messages.push_back(any_datagram(0, 1));
    feed(inputs[i], id, messages);
    if (rule.target0.port != hw::kPortNone) entry.merging[0].push_back(flits_of(messages));
    if (rule.to_host) entry.merging[2].push_back(flits_of(messages));
  }
  unwritten_.push_back(entry.write);
}

void Streams::add_fold(unsigned channel, bool then_fan) {
  const hw::RuleId id{hw::Engine::fold, channel};
  auto [rule, inputs, present] = any_fold_rule();
  if (then_fan) rule.target0 = {hw::kPortSelf, {hw::Engine::fan, channel}};
  const unsigned pivot = 1 + dice_.below(100);

  std::array<Messages, 3> operands;
  Messages results, for_host;
  for (int number = 0; number < kMessages; ++number) {
    Message result = any_message(number, pivot);
    auto header = hw::Operation::unpack(result[0]);
    if (dut_.parameter("Multipliers") != 0 && dice_.coin()) header.op = hw::Op::prod;
    // An exclusive result is source 0's operand, so that must be there throughout.
    if (header.delivery == hw::Delivery::exclusive && (present & 1) == 0) header.delivery = {};
    const bool exclusive = header.delivery == hw::Delivery::exclusive;
    const Word agreed = result[0] = header.pack();
    operands[next_in(present)].push_back(result);
    for (int i = next_in(present) + 1; i < 3; ++i) {
      if ((present & bit_at(i)) == 0) continue;
      Message other = any_message(number, pivot);
      if (exclusive || dice_.coin()) other.resize(result.size(), dice_.word());
      other[0] = agreed ^ (dice_.coin() ? bit_at(dice_.coin() ? 40 + dice_.below(24) : 0) : 0);
      join(header, hw::Operation::unpack(other[0]));
      for (std::size_t k = 1; k < other.size(); ++k) {
        if (k < result.size()) result[k] = combined(header.op, result[k], other[k]);
        if (k == result.size()) result.push_back(other[k]);
      }
      operands[i].push_back(other);
    }
    result[0] = header.pack();
    results.push_back(result);
    for_host.push_back(exclusive ? operands[0].back() : result);
    for_host.back()[0] = result[0];
  }

  for (int i = 0; i < 3; ++i) {
    if (!operands[i].empty()) feed(inputs[i], id, operands[i]);
  }
  Rule& entry = rules_[id.pack()] = {{id, rule}};
  if (int(rule.target0.port) < links_) entry.ways[0] = flits_of(results);
  if (rule.to_host) entry.ways[2] = flits_of(for_host);
  unwritten_.push_back(entry.write);
  if (then_fan) fan_out(channel, links_, pivot, results, false);
}

void Streams::add_fan(unsigned channel, int source, bool datagrams) {
  const unsigned pivot = 1 + dice_.below(8000);
  Messages messages(kMessages);
  for (int number = 0; number < kMessages; ++number) {
    messages[number] = datagrams ? any_datagram(number, pivot) : any_message(number, pivot);
  }
  feed(source, {hw::Engine::fan, channel}, messages);
  fan_out(channel, source, pivot, messages, datagrams);
}

void Streams::fan_out(unsigned channel, int source, unsigned pivot, const Messages& messages,
                      bool datagrams) {
  const hw::RuleId id{hw::Engine::fan, channel};
  const int link = dice_.below(links_);
  auto rule = dice_.any<hw::Rule>();
  rule.datagrams = datagrams;
  rule.enabled = true;
  rule.source1 = channel;
  rule.source0 = source == links_ ? hw::kPortSelf : source;
  rule.target0 = any_target(link);
  rule.target1 = any_target(links_ > 1 ? (link + 1) % links_ : hw::kPortNone);
  if (links_ == 1 && dice_.coin()) std::swap(rule.target0, rule.target1);
  rule.to_host |= rule.target0.port == rule.target1.port;
  rule.pivot = pivot;

  Rule& entry = rules_[id.pack()] = {{id, rule}};
  const std::array exists{rule.target0.port != hw::kPortNone, rule.target1.port != hw::kPortNone,
                          rule.to_host};
  for (int way = 0; way < 3; ++way) {
    Messages copies = messages;
    for (Message& copy : copies) {
      const auto header = hw::Operation::unpack(copy[0]);
      const int to_root = header.root < pivot ? 0 : header.root == pivot && rule.to_host ? 2 : 1;
      if (header.delivery == hw::Delivery::root && way != to_root) copy.resize(1);
      if (!datagrams || way != 2 || !rule.to_host || header.delivery == hw::Delivery::close)
        continue;
      const bool needs_buffer = header.root != pivot && copy.size() > 1;
      datagrams_for_host_ += int{needs_buffer};
      if (!needs_buffer || !dut_["has_buffer_i"].bit(0)) copy.resize(header.root == pivot ? 1 : 0);
    }
    if (exists[way]) entry.ways[way] = flits_of(copies);
  }
  unwritten_.push_back(entry.write);
}

void Streams::write_rules() {
  const bool all_closed = std::ranges::all_of(rules_, [](const auto& rule) {
    return std::ranges::all_of(rule.second.ways,
                               [](auto& way) { return way.empty() || way.front().after_close; });
  });
  if (!reopened_ && all_closed && ++closed_cycles_ > 30) {
    reopened_ = true;
    for (const auto& [id, rule] : rules_) {
      const bool merges = rule.write.rule.datagrams && rule.write.id.engine == hw::Engine::fold;
      if (!merges) unwritten_.push_back(rule.write);
    }
  }
  const bool writes = !unwritten_.empty() && dice_.percent(20);
  dut_["rule_valid_i"].set(writes);
  dut_["rule_i"].put(writes ? unwritten_.back() : dice_.any<hw::RuleWrite>());
  if (writes) unwritten_.pop_back();
}

std::pair<hw::FlitTag, Word> Streams::next_flit(int input, Word room) {
  std::vector<Feed*> able;
  for (Feed& feed : feeds_) {
    const bool has_room = feed.credits > 0 && (room >> feed.tag.lane.channel & 1) != 0;
    if (feed.input == input && has_room && !feed.flits.empty()) able.push_back(&feed);
  }
  if (able.empty() || !dice_.sends()) {
    auto noise = dice_.any<hw::FlitTag>();
    noise.collective = false;
    return {noise, dice_.word()};
  }
  Feed& feed = *able[dice_.below(able.size())];
  const Flit flit = feed.flits.front();
  feed.flits.pop_front();
  if (room == ~Word{0}) --feed.credits;
  feed.tag.last = flit.last;
  return {feed.tag, flit.data};
}

void Streams::credit(int input, hw::RuleCredit credit) {
  if (!credit.valid) return;
  const auto feed = std::ranges::find_if(
      feeds_, [&](auto& each) { return each.input == input && each.tag.sender == credit.outlet; });
  REQUIRE(feed != feeds_.end());
  REQUIRE(++feed->credits <= dut_.parameter("Depth"));
}

void Streams::expect(hw::RuleId rule, int way, Word data, bool last) {
  Rule& found = rules_.at(rule.pack());
  auto& flits = found.ways[way];
  for (auto& input : found.merging[way]) {
    if (!flits.empty() || input.empty() || input.front().data != data) continue;
    for (; flits.empty() || !flits.back().last; input.pop_front()) flits.push_back(input.front());
  }
  REQUIRE_FALSE(flits.empty());
  REQUIRE(data == flits.front().data);
  REQUIRE(last == flits.front().last);
  REQUIRE((reopened_ || !flits.front().after_close));
  flits.pop_front();
}

hw::Target Streams::target(hw::RuleId rule, int way) const {
  const hw::Rule& found = rules_.at(rule.pack()).write.rule;
  return way == 0 ? found.target0 : found.target1;
}

bool Streams::finished() const {
  return std::ranges::all_of(feeds_, [](auto& feed) { return feed.flits.empty(); }) &&
         std::ranges::all_of(rules_, [](const auto& rule) {
           const auto drained = [](auto& all) {
             return std::ranges::all_of(all, std::ranges::empty);
           };
           return drained(rule.second.ways) && std::ranges::all_of(rule.second.merging, drained);
         });
}

}  // namespace wormfold::rtl
