#pragma once

#include <stdexcept>

namespace wormfold {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller asked for something impossible or past a limit. Nothing was changed.
class BadInput : public Error {
 public:
  using Error::Error;
};

/// Data came out wrong or was lost.
class Mismatch : public Error {
 public:
  using Error::Error;
};

/// Nothing can move any more. The message says what waits for what.
class Deadlock : public Error {
 public:
  using Error::Error;
};

/// The run reached `max_cycles`.
class CycleLimit : public Error {
 public:
  using Error::Error;
};

}  // namespace wormfold
