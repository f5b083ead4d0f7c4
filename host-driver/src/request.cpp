#include "wormfold/request.hpp"

#include <algorithm>

#include "engine.hpp"

namespace wormfold {
namespace {

using driver::Engine;

std::shared_ptr<Engine> engine_of(const driver::Operation& operation) {
  auto engine = operation.engine.lock();
  if (!engine) throw BadInput{"a request was used after its run had ended"};
  return engine;
}

}  // namespace

Request::Request(std::shared_ptr<driver::Operation> operation) : operation_{std::move(operation)} {}

Request& Request::operator=(Request&& other) noexcept {
  const Request replaced{std::exchange(operation_, std::move(other.operation_))};
  return *this;
}

Request::~Request() {
  if (!active()) return;
  if (const auto engine = operation_->engine.lock()) engine->drop(*operation_);
}

bool Request::active() const {
  return operation_ && !operation_->seen;
}

bool Request::ready() const {
  return !operation_ || operation_->ended;
}

void Request::on_ready(std::function<void()> notify) {
  if (operation_) operation_->on_end = std::move(notify);
}

Status Request::status() const {
  return operation_ ? operation_->status : Status{};
}

Path Request::path() const {
  return operation_ ? operation_->path : Path{};
}

std::string Request::describe() const {
  return operation_ ? operation_->describe() : "nothing";
}

Status Request::wait() {
  if (!active()) return status();
  auto& operation = *operation_;
  Engine& engine = *engine_of(operation);
  const Engine::Activity activity{engine, [&] { return operation.describe(); }};
  engine.run_until([&] { return operation.ended; });
  operation.seen = true;
  engine.close(operation);
  if (operation.error) std::rethrow_exception(operation.error);
  return operation.status;
}

bool Request::test() {
  if (!active()) return true;
  Engine& engine = *engine_of(*operation_);
  const Engine::Activity activity{engine, [&] { return "test of a " + operation_->describe(); }};
  engine.poll();
  if (ready()) wait();
  return !active();
}

void wait_all(std::span<Request> requests) {
  std::exception_ptr first_error;
  for (auto& request : requests) {
    try {
      request.wait();
    } catch (const Error&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  if (first_error) std::rethrow_exception(first_error);
}

std::optional<std::size_t> wait_any(std::span<Request> requests) {
  const auto first_active = std::ranges::find_if(requests, &Request::active);
  if (first_active == requests.end()) return std::nullopt;

  const auto& first = *first_active->operation_;
  Engine& engine = *engine_of(first);
  const Engine::Activity activity{
      engine, [&] { return "wait for any request, the first a " + first.describe(); }};
  auto found = requests.end();
  engine.run_until([&] {
    found = std::ranges::find_if(requests,
                                 [](const Request& one) { return one.active() && one.ready(); });
    return found != requests.end();
  });
  found->wait();
  return found - requests.begin();
}

}  // namespace wormfold
