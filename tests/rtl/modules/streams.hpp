// Random rules and operations for the collective engines, with the flits that they should give.
#pragma once

#include <deque>

#include "bench.hpp"

namespace wormfold::rtl {

/// Each rule is closed half-way through its operations, and written again once all have closed.
class Streams {
 public:
  Streams(Dut& dut, Dice& dice);

  /// With `then_fan`, the result goes on to a fan rule of the same channel in the same router.
  void add_fold(unsigned channel, bool then_fan = false);
  /// A fold rule for datagrams, which is never closed.
  void add_merge(unsigned channel);
  /// Datagrams find a buffer or not, as `has_buffer_i` says now.
  void add_fan(unsigned channel, int source, bool datagrams = false);

  /// Drives the rule port. Call it once a cycle.
  void write_rules();
  /// The flit for a link, or for the input after the links; `room` has the channels that may send.
  std::pair<hw::FlitTag, Word> next_flit(int input, Word room = ~Word{0});
  void credit(int input, hw::RuleCredit credit);
  /// Ways are 0 and 1 for the targets, and 2 for the host.
  void expect(hw::RuleId rule, int way, Word data, bool last);
  [[nodiscard]] hw::Target target(hw::RuleId rule, int way) const;
  [[nodiscard]] bool finished() const;
  [[nodiscard]] int datagrams_for_host() const { return datagrams_for_host_; }

 private:
  struct Flit {
    Word data;
    bool last;
    bool after_close;
  };
  using Message = std::vector<Word>;  // a header and its data
  using Messages = std::vector<Message>;

  struct Feed {
    int input;
    hw::FlitTag tag;
    int credits;
    std::deque<Flit> flits;
  };
  struct Rule {
    hw::RuleWrite write;
    std::array<std::deque<Flit>, 3> ways;
    std::array<std::vector<std::deque<Flit>>, 3> merging;  // by way and input
  };
  struct FoldRule {
    hw::Rule rule;
    std::array<int, 3> inputs;
    unsigned present;
  };

  static std::deque<Flit> flits_of(const Messages& messages);
  Message any_message(int number, unsigned pivot);
  Message any_datagram(int number, unsigned pivot);
  FoldRule any_fold_rule();
  hw::Target any_target(unsigned port);
  void feed(int input, hw::RuleId rule, const Messages& messages);
  void fan_out(unsigned channel, int source, unsigned pivot, const Messages& messages,
               bool datagrams);

  Dut& dut_;
  Dice& dice_;
  int links_;
  std::vector<Feed> feeds_;
  std::map<Word, Rule> rules_;
  std::vector<hw::RuleWrite> unwritten_;
  int datagrams_for_host_ = 0;
  int closed_cycles_ = 0;
  bool reopened_ = false;
};

}  // namespace wormfold::rtl
