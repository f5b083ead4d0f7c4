#include <iostream>

#include "wormfold/cli/command.hpp"

int main(int argc, char** argv) {
  namespace cli = wormfold::cli;
  return cli::run(cli::all_commands(), {argv + 1, argv + argc}, std::cout, std::cerr);
}
