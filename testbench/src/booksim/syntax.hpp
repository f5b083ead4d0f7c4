// The syntax of BookSim 2's configuration files: `key = value;` and `//` comments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wormfold::booksim {

struct Assignment {
  std::string key;
  std::string value;
  /// "mesh.cfg:3: num_vcs"
  std::string origin;
};

/// The assignments that are in force at the end, in the order that their keys first appear. Throws
/// BadInput with the file's name and the line.
std::vector<Assignment> parse(std::string_view text, std::string_view file);

/// The outermost items of "{a,{b,c}}", of which there is at least one. Anything else is one item.
std::vector<std::string_view> items_of(std::string_view value);

}  // namespace wormfold::booksim
