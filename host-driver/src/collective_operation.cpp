#include "collective_operation.hpp"

#include <fmt/format.h>

#include "offload.hpp"
#include "schedule_run.hpp"
#include "wormfold/algorithms.hpp"
#include "wormfold/reproducible.hpp"

namespace wormfold::driver {
namespace {

/// One member's part in one collective: one or two stages, each offloaded, in software or by a
/// broadcast protocol.
class CollectiveOperation : public Operation {
 public:
  CollectiveOperation(std::shared_ptr<Membership> member, Intent intent,
                      std::span<const std::byte> input, std::span<std::byte> output)
      : member_{std::move(member)},
        host_{member_->host},
        group_{*member_->group},
        intent_{std::move(intent)},
        input_{input},
        output_{output} {}

  [[nodiscard]] std::string describe() const override {
    auto text = fmt::format("{} on communicator {}", intent_.describe(), group_.id);
    if (path.algorithm.empty()) return text;
    text += fmt::format(" ({})", path.offloaded ? "offloaded" : path.algorithm);
    return meeting_ && broadcast_protocol(path.algorithm) ? text + absentees() : text;
  }

  void join() {
    sequence_ = member_->collectives_started++;
    auto& meeting = host_.fabric.meetings[{group_.id, sequence_}];
    if (!meeting) {
      meeting = std::make_shared<Meeting>(group_, member_->rank, intent_);
      const bool replayable = !intent_.call.user_op || intent_.call.user_op->replayable;
      if (host_.fabric.config().check && intent_.purpose == Purpose::run && replayable) {
        meeting->checker.emplace(group_.size());
      }
    }
    meeting_ = meeting;
    agrees_ = meeting_->join(member_->rank, intent_);
    if (auto& checker = meeting_->checker; checker && agrees_) {
      checker->called(member_->rank, intent_.call, input_);
    }

    member_->turns.emplace_back(guarded([this] { begin(); }));
    if (member_->turns.size() == 1) host_.engine->add_task(member_->turns.front());
  }

 private:
  struct Stage {
    Purpose purpose = Purpose::run;
    Call call;
    std::string algorithm;
    std::span<const std::byte> input;
    std::span<std::byte> output;
    /// Starts the next stage. Without one, the turn passes on as soon as this stage is posted.
    Callback next;
    /// Finishes the output of the last stage.
    Callback last;
  };

  /// `step`, whose errors end this operation rather than whichever call is driving the engine.
  Callback guarded(Callback step) {
    return [this, step = std::move(step)] {
      try {
        step();
      } catch (const Error&) {
        end(std::current_exception());
      }
    };
  }

  /// Follows the first caller, whose intent is this member's own unless they disagree.
  void begin() {
    has_turn_ = true;
    const Intent& lead = agrees_ ? intent_ : meeting_->stand_in(member_->rank);
    if (lead.reproducible) {
      if (agrees_) own_range_ = reproducible::range_of(lead.call.type, input_);
      run({.call = reproducible::range_call(),
           .algorithm = range_algorithm(lead.algorithm),
           .input = std::as_bytes(std::span{&own_range_, 1}),
           .output = std::as_writable_bytes(std::span{&range_, 1}),
           .next = [this] { sum_limbs(); }});
    } else if (lead.purpose == Purpose::free) {
      // With no trees to sweep, a barrier shows that the members agree.
      run({.purpose = lead.algorithm == kOffload ? Purpose::free : Purpose::run,
           .algorithm = lead.algorithm,
           .next = [this] { close_multicast(); }});
    } else {
      run({lead.purpose, lead.call, lead.algorithm, input_, output_});
    }
  }

  void sum_limbs() {
    const DataType type = intent_.call.type;
    Call call = reproducible::limb_call(intent_.call, range_);
    call.validate(group_.size());
    own_input_ = reproducible::encode(type, range_, input_);
    own_output_.resize(call.output_bytes(member_->rank, group_.size()));
    run({.call = std::move(call),
         .algorithm = intent_.algorithm,
         .input = own_input_,
         .output = own_output_,
         .last = [this, type] { reproducible::decode(type, range_, own_output_, output_); }});
  }

  void close_multicast() {
    if (group_.multicast.plans.empty()) return leave();
    host_.broadcasts.close(group_,
                           [this] { host_.engine->add_task(guarded([this] { leave(); })); });
  }

  /// The barrier lets every member count on the channels being back when it returns.
  void leave() {
    host_.fabric.closed(group_);
    run({.algorithm = std::string{kSoftware}});
  }

  /// What the cost model expects of a reproducible sum's first stage, once that has a route.
  [[nodiscard]] double range_cycles() const {
    const auto& first = meeting_->routes.front();
    if (!intent_.reproducible || !first) return 0;
    return expected_cycles(group_.layout, reproducible::range_call(), *first);
  }

  const Route& route() {
    auto& route = meeting_->routes[stage_number_];
    if (!route && !meeting_->refusal) {
      try {
        route = choose_route(host_.fabric, group_, stage_.call, stage_.algorithm, range_cycles());
      } catch (const BadInput&) {
        meeting_->refusal = std::current_exception();
      }
    }
    if (!route) std::rethrow_exception(meeting_->refusal);
    return *route;
  }

  void run(Stage stage) {
    stage_ = std::move(stage);
    const Route& way = route();
    path = way.path;
    if (way.protocol) {
      run_protocol(*way.protocol);
    } else if (!way.schedules) {
      run_offloaded(way.stripes);
    } else {
      run_in_software(*way.schedules);
    }
  }

  [[nodiscard]] bool overlaps_partly() const {
    const bool in_place =
        stage_.input.data() == stage_.output.data() && stage_.input.size() == stage_.output.size();
    return !in_place && overlap(stage_.input, stage_.output);
  }

  void use_blank_buffers() {
    own_input_.assign(stage_.call.input_bytes(member_->rank, group_.size()), {});
    own_output_.resize(stage_.call.output_bytes(member_->rank, group_.size()));
    stage_.input = own_input_;
    stage_.output = own_output_;
  }

  void set_input_aside() {
    own_input_.assign(stage_.input.begin(), stage_.input.end());
    stage_.input = own_input_;
  }

  void run_offloaded(std::size_t stripes) {
    const Offloaded what{stage_.purpose, stage_.call};
    install_rules(*member_, what);
    host_.engine->work(host_.fabric.config().costs.startup);
    if (!agrees_) {
      // A reproducible sum's first header is the same whatever is summed.
      const bool both_reproducible = intent_.reproducible && meeting_->first.reproducible;
      const auto own = both_reproducible ? what : Offloaded{intent_.purpose, intent_.call};
      rounds_ = {dissent(*member_, own, what, stripes)};
    } else {
      if (overlaps_partly()) set_input_aside();
      rounds_ = rounds_of(*member_, what, stripes, stage_.input, stage_.output);
    }
    post(0);
  }

  void post(std::size_t round) {
    const bool is_last = round + 1 == rounds_.size();
    post_round(*host_.engine, rounds_[round], [this, round, is_last](hw::Disagreement flagged) {
      if (flagged != hw::Disagreement{} || !agrees_) {
        end(std::make_exception_ptr(meeting_->disagreement(flagged)));
      } else if (is_last) {
        stage_ended();
      } else {
        post(round + 1);
      }
    });
    if (is_last && !stage_.next) pass_turn();
  }

  void run_in_software(Schedules& schedules) {
    static const Schedule nothing;
    const Call& call = stage_.call;
    const Schedule& schedule =
        stage_.purpose == Purpose::run ? schedules.of(member_->rank, call) : nothing;
    if (!agrees_) {
      use_blank_buffers();
    } else if (overlap(stage_.input, stage_.output)) {
      set_input_aside();
    }

    const auto on_wrong_length = [this](int peer, std::size_t sent, std::size_t expected) {
      meeting_->disagree_on(
          fmt::format("the length: rank {} sent {} bytes where rank {} expected {}", peer, sent,
                      member_->rank, expected));
    };
    const auto on_end = [this] {
      schedule_run_.reset();
      hosts_ended();
    };
    const auto serial = static_cast<std::uint32_t>(2 * sequence_ + stage_number_);
    schedule_run_.emplace(
        *member_, ScheduleRun::Job{schedule, agrees_ ? &call : nullptr, stage_.input, stage_.output,
                                   serial, on_wrong_length, on_end, call.all_know_the_counts()});
    if (!stage_.next) pass_turn();
  }

  /// It keeps the turn to its end, so that a member is in one such broadcast at a time.
  void run_protocol(BroadcastProtocol protocol) {
    Broadcasts& broadcasts = host_.broadcasts;
    const bool multicasts = protocol != BroadcastProtocol::per_receiver;
    if (protocol == BroadcastProtocol::push_pull) broadcasts.expect_pushes(group_.id);
    if (multicasts && broadcasts.datagrams().join(group_, member_->rank)) {
      install(*member_, group_.multicast);
    }
    if (stage_.purpose != Purpose::run) return hosts_ended();
    if (!agrees_) {
      use_blank_buffers();
    } else if (overlaps_partly()) {
      set_input_aside();
    }
    broadcasts.start({protocol, member_->group, member_->rank, stage_.call.root, stage_.input,
                      stage_.output, [this] { hosts_ended(); }});
  }

  /// ", which ranks 3, 5 have not called".
  [[nodiscard]] std::string absentees() const {
    constexpr std::size_t kMostNamed = 16;
    std::vector<int> absent;
    for (int rank = 0; rank < group_.size(); ++rank) {
      if (!meeting_->joined[rank]) absent.push_back(rank);
    }
    if (absent.empty()) return {};
    if (absent.size() == 1) return fmt::format(", which its rank {} has not called", absent[0]);
    const auto named = std::span{absent}.first(std::min(absent.size(), kMostNamed));
    const std::size_t more = absent.size() - named.size();
    return fmt::format(", which its ranks {}{} have not called", fmt::join(named, ", "),
                       more == 0 ? "" : fmt::format(" and {} more", more));
  }

  /// Ends a stage in which no router compared the members' calls.
  void hosts_ended() {
    if (meeting_->disagreed.empty()) return stage_ended();
    end(std::make_exception_ptr(meeting_->disagreement({})));
  }

  void stage_ended() {
    if (stage_.next) {
      ++stage_number_;
      host_.engine->add_task(guarded(stage_.next));
      return;
    }
    guarded([this] {
      if (stage_.last) stage_.last();
      check();
      end(nullptr);
    })();
  }

  void check() {
    if (!meeting_->checker) return;
    try {
      meeting_->checker->ended(member_->rank, output_, group_, route(), intent_.reproducible);
    } catch (const Mismatch& mismatch) {
      throw Mismatch{fmt::format("{}: {}", describe(), mismatch.what())};
    }
  }

  void pass_turn() {
    if (!std::exchange(has_turn_, false)) return;
    member_->turns.pop_front();
    if (!member_->turns.empty()) host_.engine->add_task(member_->turns.front());
  }

  void end(std::exception_ptr failure) {
    pass_turn();
    if (failure && intent_.purpose == Purpose::free) member_->retired = false;
    error = std::move(failure);
    mark_ended();
    ++member_->collectives_ended;
    if (--meeting_->members_left == 0) {
      host_.fabric.meetings.erase({group_.id, sequence_});
      group_.schedules.trim(group_.layout);
    }
    meeting_.reset();
    own_input_ = std::vector<std::byte>{};
    own_output_ = std::vector<std::byte>{};
  }

  std::shared_ptr<Membership> member_;
  Host& host_;
  SharedGroup& group_;
  Intent intent_;
  std::span<const std::byte> input_;
  std::span<std::byte> output_;

  std::uint64_t sequence_ = 0;
  std::shared_ptr<Meeting> meeting_;
  bool agrees_ = true;
  bool has_turn_ = false;

  std::size_t stage_number_ = 0;
  Stage stage_;
  std::vector<Round> rounds_;
  std::optional<ScheduleRun> schedule_run_;
  std::vector<std::byte> own_input_;
  std::vector<std::byte> own_output_;
  reproducible::Range own_range_{};
  reproducible::Range range_{};
};

}  // namespace

Request start_collective(const std::shared_ptr<Membership>& member, Intent intent,
                         std::span<const std::byte> input, std::span<std::byte> output) {
  Engine& engine = *member->host.engine;
  const bool needs_capabilities =
      may_offload(intent.algorithm) || broadcast_protocol(intent.algorithm);
  const auto operation =
      std::make_shared<CollectiveOperation>(member, std::move(intent), input, output);
  const Engine::Activity activity{engine, [&] { return operation->describe(); }};

  auto& capabilities = member->host.fabric.capabilities;
  if (needs_capabilities && !capabilities) {
    capabilities = hw::Capabilities::unpack(engine.device().read(hw::Register::capabilities));
  }
  Request request = engine.open(operation);
  operation->join();
  engine.advance();
  return request;
}

std::string range_algorithm(const std::string& algorithm) {
  return may_offload(algorithm) ? algorithm : std::string{kSoftware};
}

bool overlap(std::span<const std::byte> one, std::span<const std::byte> other) {
  const std::less<> before;
  return before(one.data(), other.data() + other.size()) &&
         before(other.data(), one.data() + one.size());
}

}  // namespace wormfold::driver
