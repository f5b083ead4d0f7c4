// Part of the build: compiles the default node for one topology.

#include <cstdio>
#include <exception>

#include "model_cache.hpp"

int main(int argc, char** argv) {
  try {
    for (int i = 1; i < argc; ++i) {
      wormfold::prebuild_model({.topology = wormfold::Topology::parse(argv[i])});
    }
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
  return 0;
}
