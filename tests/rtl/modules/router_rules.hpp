// The routing and allocation rules of docs/router.md, as plain C++ that wf_router must match in
// every cycle.
#pragma once

#include "links.hpp"

namespace wormfold::rtl {

/// A router's parameters and straps.
struct RouterSetup {
  Shape shape;
  bool hypercube;
  unsigned here;
  int vcs;
  int depth;
  int packet_flits;
  hw::Routing routing;
  hw::Switching switching;

  [[nodiscard]] int host() const { return shape.dims() * (hypercube ? 1 : 2); }
  [[nodiscard]] int ports() const { return host() + 1; }
  [[nodiscard]] int dim_of(int link) const { return hypercube ? link : link / 2; }
  [[nodiscard]] hw::Route route(int input, const PacketFlit& head) const;
  /// Whether another router could have sent this head.
  [[nodiscard]] bool may_arrive(int input, const PacketFlit& head) const;
};

class RouterRules {
 public:
  /// Once in so many flits, the inputs that lose an output become overdue.
  static constexpr int kPatience = 128;

  struct Queue {
    int input;
    int vc;
    std::deque<PacketFlit> flits;
    bool started = false;
    int port = 0;    ///< of a waiting head's route, or that a started packet took
    Word vcs = 0;    ///< likewise
    int output = 0;  ///< that it asks for in this cycle
    Word open = 0;   ///< the VCs there that could take its flit now, which makes it ready
  };
  struct Departure {
    int input;
    int vc;
    PacketFlit flit;
  };

  explicit RouterRules(RouterSetup setup);

  // One cycle is these calls, in this order.
  /// Returns the outputs that some queue is ready for.
  Word ask(Word paused);
  /// Only for one of those outputs.
  Departure send(int output);
  void arrive(int input, const PacketFlit& flit);
  void credit(int output, Word vcs);

  /// By input, and then by VC.
  [[nodiscard]] const std::vector<Queue>& queues() const { return queues_; }

 private:
  struct FarVc {
    int room;
    bool owned = false;
  };
  struct Output {
    std::vector<FarVc> far;
    std::vector<int> vc_turns;  // by input
    int input_turn = 0;
    int flits = 0;  // since inputs were last marked as overdue
    Word overdue = 0;
    std::vector<int> waiting;  // by input: the VCs with a flit for it as the cycle began
  };

  [[nodiscard]] Word with_room(int output, int flits) const;
  [[nodiscard]] Word startable(int output) const;
  void ask_as_head(Queue& queue, Word paused) const;
  Queue& next_head(int output);

  RouterSetup setup_;
  std::vector<Queue> queues_;
  std::vector<Output> outputs_;
};

}  // namespace wormfold::rtl
