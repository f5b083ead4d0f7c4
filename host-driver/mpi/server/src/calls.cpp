#include "calls.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>

#include "reductions.hpp"
#include "wormfold/algorithms.hpp"
#include "wormfold/arithmetic.hpp"
#include "wormfold/broadcast_protocol.hpp"
#include "wormfold/names.hpp"

namespace wormfold::mpi {
namespace {

using wire::Command;
using Kind = wire::Reduction::Kind;

static_assert(MPI_ANY_SOURCE == kAnySource);  // NOLINT(misc-redundant-expression)
static_assert(MPI_ANY_TAG == kAnyTag);        // NOLINT(misc-redundant-expression)
static_assert(wire::kMaxBytes == kMaxCallBytes);

std::vector<std::size_t> in_elements(std::vector<std::size_t> sizes, const Call& call) {
  for (std::size_t& size : sizes) size /= call.element_size();
  return sizes;
}

void reduce_local(wire::Reader& arguments, wire::Writer& result) {
  Call call;
  set_predefined_operator(call, arguments.get<wire::Reduction>());
  const auto operands = arguments.rest();
  const auto right = operands.last(operands.size() / 2);
  combine(call, operands.first(right.size()), right);
  result.append(right.data(), right.size());
}

int error_class_of(const BadInput& error) {
  if (dynamic_cast<const Truncated*>(&error) != nullptr) return MPI_ERR_TRUNCATE;
  return dynamic_cast<const Disagreement*>(&error) != nullptr ? MPI_ERR_NOT_SAME : MPI_ERR_ARG;
}

/// Null if the collective has none of that name.
const Algorithm* algorithm_named(Collective collective, const std::string& name) {
  try {
    return &find_algorithm(collective, name);
  } catch (const BadInput&) {
    return nullptr;
  }
}

}  // namespace

Calls::Calls(Shared& shared, Rank& rank, RunOperator run_operator)
    : shared_{shared}, rank_{rank}, run_operator_{std::move(run_operator)} {
  contexts_.emplace(rank.world().id(), rank.world());
}

wire::Writer Calls::execute(Command command, wire::Reader arguments) {
  wire::Writer result;
  bool has_waited = false;
  try {
    has_waited = dispatch(command, std::move(arguments), result);
  } catch (const BadInput& refusal) {
    return wire::Writer{wire::Reply::refused, error_class_of(refusal),
                        std::string_view{refusal.what()}};
  }
  wire::Writer reply{wire::Reply::done};
  if (has_waited) {
    report_ended(reply);
  } else {
    reply.put(std::size_t{0});
  }
  reply.append(result.bytes().data(), result.bytes().size());
  return reply;
}

void Calls::execute_note(wire::Reader note) {
  const auto command = note.get<Command>();
  wire::Writer nothing;
  dispatch(command, std::move(note), nothing);
}

bool Calls::dispatch(Command command, wire::Reader arguments, wire::Writer& result) {
  switch (command) {
    case Command::transfer:
    case Command::collective:
      return start(command, std::move(arguments));
    case Command::wait_all:
      for (const auto id : arguments.list<wire::RequestId>()) wait(pending_.at(id));
      return true;
    case Command::wait_any:
      wait_any(arguments.list<wire::RequestId>());
      return true;
    case Command::poll:
      rank_.poll();
      return true;
    case Command::finalize:
      finalize();
      return true;
    case Command::probe:
      result.put(probe(arguments.get<wire::Probe>()));
      return false;
    case Command::combine:
      reduce_local(arguments, result);
      return false;
    case Command::create: {
      const Communicator created = rank_.world().create(arguments.list<int>());
      result.put(contexts_.emplace(created.id(), created).first->first);
      return false;
    }
    case Command::split:
      split(arguments, result);
      return false;
    case Command::release:
      release(arguments.get<wire::Release>());
      return false;
    default:
      return false;
  }
}

bool Calls::start(Command command, wire::Reader arguments) {
  const auto header = arguments.get<wire::Start>();
  const std::string name{arguments.text()};
  Pending pending{name, header, std::move(arguments)};
  const wire::Reduction& reduction = header.reduction;
  if (reduction.kind == Kind::predefined) {
    pending.reason = set_predefined_operator(pending.call, reduction);
  } else if (reduction.kind != Kind::none) {
    pending.call.user_op = std::make_shared<UserOp>(
        UserOp{.element_size = reduction.element_bytes,
               .commutative = reduction.kind == Kind::commutative,
               .combine = [this, id = header.id](auto left,
                                                 auto right) { run_operator_(id, left, right); },
               .replayable = false});
  }
  if (command == Command::transfer) {
    start_transfer(pending);
  } else {
    start_collective(pending);
  }
  Pending& started = pending_.emplace(header.id, std::move(pending)).first->second;
  const auto mark = [this, id = header.id] { advanced_.insert(id); };
  for (Request& request : started.requests) request.on_ready(mark);
  mark();
  if (header.blocking) wait(started);
  return header.blocking;
}

void Calls::start_transfer(Pending& pending) {
  Communicator& context = contexts_.at(pending.header.context);
  const auto sends = pending.arguments.list<wire::Message>();
  pending.receives = pending.arguments.list<wire::Message>();
  pending.is_transfer = true;

  std::size_t capacity = 0;
  for (const auto& receive : pending.receives) capacity += receive.bytes;
  pending.memory = std::make_unique_for_overwrite<std::byte[]>(capacity);
  pending.output = {pending.memory.get(), capacity};
  auto room = pending.output;
  for (const auto& receive : pending.receives) {
    const auto place = room.first(receive.bytes);
    pending.requests.push_back(
        receive.reservation
            ? context.ireceive(place, {{receive.peer, receive.tag}, *receive.reservation})
            : context.ireceive(place, receive.peer, receive.tag));
    room = room.subspan(receive.bytes);
  }
  auto input = pending.arguments.rest();
  for (const auto& send : sends) {
    const auto data = input.first(send.bytes);
    pending.requests.push_back(send.synchronous ? context.issend(data, send.peer, send.tag)
                                                : context.isend(data, send.peer, send.tag));
    input = input.subspan(send.bytes);
  }
}

void Calls::start_collective(Pending& pending) {
  const auto asked = pending.arguments.get<wire::CollectiveCall>();
  Call& call = pending.call;
  call.collective = static_cast<Collective>(asked.collective);
  call.root = asked.root;
  call.count = asked.bytes / call.element_size();
  call.counts = in_elements(pending.arguments.list<std::size_t>(), call);
  call.receive_counts = in_elements(pending.arguments.list<std::size_t>(), call);

  pending.memory = std::make_unique<std::byte[]>(asked.output_bytes);
  pending.output = {pending.memory.get(), asked.output_bytes};
  pending.output_wanted = asked.output_wanted;
  if (asked.in_software) pending.reason = "setting up a communicator takes no channel";
  const CallOptions options{asked.in_software ? std::string{paths::kSoftware}
                                              : algorithm_for(pending)};
  pending.requests.push_back(contexts_.at(pending.header.context)
                                 .start(call, pending.arguments.rest(), pending.output, options));
}

/// One choice serves a whole program, so a collective that it does not fit runs in software.
std::string Calls::algorithm_for(Pending& pending) {
  const DriverConfig& driver = shared_.config.driver;
  const std::string& wish = driver.algorithm;
  if (wish == paths::kOffload) return std::string{paths::kPreferOffload};
  if (std::ranges::count(paths::kAll, wish) != 0) return wish;
  if (broadcast_protocol(wish) && pending.call.collective == Collective::broadcast) return wish;

  const Communicator& context = contexts_.at(pending.header.context);
  const Machine machine{shared_.config.network, driver.costs, driver.bytes_to_push};
  const Group& group =
      shared_.layouts.try_emplace(context.id(), machine, context.nodes()).first->second;
  const Algorithm* named = algorithm_named(pending.call.collective, wish);
  pending.call.validate(context.size());
  const std::string obstacle =
      named != nullptr ? named->why_not(group, pending.call)
                       : fmt::format("{} has no such algorithm", name_of(pending.call.collective));
  if (obstacle.empty()) return wish;
  pending.reason = fmt::format("{} was asked for, but {}", wish, obstacle);
  return std::string{paths::kSoftware};
}

const Request* Calls::Pending::unfinished() {
  while (requests_ended < requests.size() && requests[requests_ended].ready()) ++requests_ended;
  return requests_ended < requests.size() ? &requests[requests_ended] : nullptr;
}

void Calls::wait(Pending& pending) {
  rank_.wait_until([&] { return pending.unfinished() == nullptr; },
                   [&] { return pending.unfinished()->describe(); });
}

void Calls::wait_any(const std::vector<wire::RequestId>& ids) {
  if (ids.empty()) return;
  std::vector<Pending*> choices;
  choices.reserve(ids.size());
  for (const auto id : ids) choices.push_back(&pending_.at(id));
  const auto has_ended = [](Pending* one) { return one->unfinished() == nullptr; };
  rank_.wait_until([&] { return std::ranges::any_of(choices, has_ended); },
                   [&] {
                     return fmt::format("any of {} requests, the first a {}", ids.size(),
                                        choices.front()->unfinished()->describe());
                   });
}

void Calls::finalize() {
  for (auto& entry : pending_) wait(entry.second);
  wait_all(retirements_);
}

std::optional<wire::Message> Calls::probe(const wire::Probe& asked) {
  Communicator& context = contexts_.at(asked.context);
  const auto found = asked.blocking ? context.probe(asked.source, asked.tag)
                                    : context.iprobe(asked.source, asked.tag);
  if (!found) return std::nullopt;
  wire::Message message{found->source, found->tag, found->bytes};
  if (asked.reserves) message.reservation = context.reserve(*found).id;
  return message;
}

void Calls::split(wire::Reader& arguments, wire::Writer& result) {
  Communicator& parent = contexts_.at(arguments.get<int>());
  const int color = arguments.get<int>();
  const auto part = parent.split(color, arguments.get<int>());
  if (part) contexts_.emplace(part->id(), *part);
  result.put(part ? part->id() : 0);
  result.put(part ? part->members() : std::vector<int>{});
}

void Calls::release(const wire::Release& release) {
  Request retirement = contexts_.at(release.context).retire();
  if (!release.still_used) contexts_.erase(release.context);
  shared_.layouts.erase(release.context);
  if (release.blocking) {
    retirement.wait();
    return;
  }
  retirements_.push_back(std::move(retirement));
  for (Request& earlier : retirements_) {
    if (earlier.ready()) earlier.wait();
  }
  std::erase_if(retirements_, [](const Request& one) { return !one.active(); });
}

/// All of them, so that the program gets the data even of requests that it has freed.
void Calls::report_ended(wire::Writer& reply) {
  std::vector<wire::RequestId> ended;
  for (const auto id : std::exchange(advanced_, {})) {
    if (pending_.at(id).unfinished() == nullptr) ended.push_back(id);
  }
  reply.put(ended.size());
  for (const auto id : ended) report(pending_.extract(id).mapped(), reply);
}

void Calls::report(Pending& pending, wire::Writer& reply) {
  wire::Completion completion{pending.header.id};
  std::string problem;
  try {
    wait_all(pending.requests);
  } catch (const BadInput& error) {
    completion.error = error_class_of(error);
    problem = error.what();
  }

  for (std::size_t at = 0; at < pending.receives.size(); ++at) {
    const Status status = pending.requests[at].status();
    const std::size_t expected = pending.receives[at].bytes;
    if (!pending.header.collective) {
      pending.output = pending.output.first(std::min(status.bytes, expected));
      completion.envelope = {status.source, status.tag, pending.output.size()};
    } else if (status.bytes < expected) {
      completion.error = MPI_ERR_NOT_SAME;
      problem = fmt::format("a peer sent {} bytes where {} were expected", status.bytes, expected);
    }
  }
  if (pending.header.collective && completion.error != MPI_SUCCESS) {
    pending.output = {};
  } else if (pending.is_transfer && pending.header.reduction.kind != Kind::none) {
    fold(pending);
  }

  if (pending.header.counted && completion.error == MPI_SUCCESS) {
    Path path = pending.is_transfer
                    ? Path{"direct", false, "between groups or neighbours, each block is a message"}
                    : pending.requests.front().path();
    if (!pending.reason.empty()) path.reason = pending.reason;
    shared_.profile.add_path(pending.name, path);
  }
  reply.put(completion);
  reply.put(std::string_view{problem});
  reply.put(
      std::span<const std::byte>{pending.output_wanted ? pending.output : std::span<std::byte>{}});
}

/// Combines the blocks that a transfer received, in their order, at the host's usual cost.
void Calls::fold(Pending& pending) {
  if (pending.output.empty()) return;
  const std::size_t bytes = pending.receives.front().bytes;
  const std::size_t flits = ceil_div(bytes, shared_.config.network.flit_bytes());
  for (; pending.output.size() > bytes; pending.output = pending.output.subspan(bytes)) {
    rank_.compute(flits * shared_.config.driver.costs.combine);
    combine(pending.call, pending.output.first(bytes), pending.output.subspan(bytes, bytes));
  }
}

}  // namespace wormfold::mpi
