// This process's connection to the simulator, which is made before `main`.
#pragma once

#include <string_view>

#include "protocol.hpp"

namespace wormfold::mpi::link {

wire::Board& board();
wire::Seat& seat();
int world_rank();

/// Whether the calling thread is the one that lives in simulated time and may call MPI.
bool on_main_thread();
void adopt_this_thread();

/// Sends a command, and sleeps until its reply.
wire::Reader exchange(const wire::Writer& command);
/// It allocates nothing, since signal handlers and allocators read clocks too.
void pay_owed_cycles();
/// Leaves a command for the next exchange to take along. False if it has to be sent now.
bool leave_note(const wire::Writer& command);
/// Ends the whole job. The launcher prints "rank R " and then `text`.
[[noreturn]] void abort_job(int exit_status, std::string_view text);

/// Tells the launcher which call the program is in. Of nested ones, the outermost counts.
class CallScope {
 public:
  explicit CallScope(const char* name);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

 private:
  bool outermost_;
};

}  // namespace wormfold::mpi::link
