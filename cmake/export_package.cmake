# Writes the RTL package as a C++ header, so that no constant is defined twice.
#   cmake -DPACKAGE=wf_pkg.sv -DHEADER=hardware.hpp -P export_package.cmake
# Parameters become constants, enums become enum classes with a table of names, and packed structs
# become aggregates with pack() and unpack().
cmake_minimum_required(VERSION 3.22)

# data_type_e -> DataType
function(type_name name out)
  string(REGEX REPLACE "_[et]$" "" name "${name}")
  string(REPLACE "_" ";" words "${name}")
  set(result "")
  foreach(word IN LISTS words)
    string(SUBSTRING "${word}" 0 1 first)
    string(SUBSTRING "${word}" 1 -1 rest)
    string(TOUPPER "${first}" first)
    string(APPEND result "${first}${rest}")
  endforeach()
  set(${out} "${result}" PARENT_SCOPE)
endfunction()

function(range_width top out)
  if(top MATCHES "^([A-Za-z]+)(.*)$")
    set(top "${value_${CMAKE_MATCH_1}}${CMAKE_MATCH_2}")
  endif()
  math(EXPR width "${top} + 1")
  set(${out} ${width} PARENT_SCOPE)
endfunction()

function(enum_text name members out)
  set(values "")
  set(names "")
  foreach(member IN LISTS members)
    string(REGEX MATCH "^[a-z0-9_]+" word "${member}")
    string(REPLACE "_" "-" spelling "${word}")
    string(APPEND values "  ${member},\n")
    string(APPEND names "    std::pair{${name}::${word}, std::string_view{\"${spelling}\"}},\n")
  endforeach()
  set(${out} "enum class ${name} : std::uint8_t {\n${values}};
template <>\ninline constexpr std::array names<${name}>{\n${names}};\n\n" PARENT_SCOPE)
endfunction()

# `members` holds kind:type:name:width, most significant first.
function(struct_text name members total out)
  set(shift ${total})
  foreach(member IN LISTS members)
    string(REPLACE ":" ";" member "${member}")
    list(POP_FRONT member kind type field width)
    math(EXPR shift "${shift} - ${width}")
    set(mask "(~0ULL >> (64 - ${width}))")
    if(kind STREQUAL "struct")
      set(to_bits "${field}.pack()")
      set(from_bits "${type}::unpack")
    else()
      set(to_bits "static_cast<std::uint64_t>(${field})")
      set(from_bits "static_cast<${type}>")
    endif()
    string(APPEND fields "  ${type} ${field}{};\n")
    string(APPEND pack "\n           | (${to_bits} & ${mask}) << ${shift}")
    string(APPEND unpack "\n        ${from_bits}(word >> ${shift} & ${mask}),")
  endforeach()
  set(${out} "struct ${name} {\n${fields}
  static constexpr int bits = ${total};
  [[nodiscard]] constexpr std::uint64_t pack() const {\n    return 0${pack};\n  }
  static constexpr ${name} unpack(std::uint64_t word) {\n    return {${unpack}\n    };\n  }
  bool operator==(const ${name}&) const = default;\n};\n\n" PARENT_SCOPE)
endfunction()

file(READ "${PACKAGE}" source)
string(REGEX REPLACE "(//|/\\*)[^\n]*" "" source "${source}")
string(REGEX REPLACE "[;,]" "" source "${source}")
string(REGEX MATCHALL "[^ \n][^\n]*" lines "${source}")

set(body "")
foreach(line IN LISTS lines)
  string(STRIP "${line}" line)
  if(line MATCHES "^localparam int ([A-Za-z]+) = ([0-9]+)$")
    set(value_${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
    string(APPEND body "inline constexpr int k${CMAKE_MATCH_1} = ${CMAKE_MATCH_2};\n")
  elseif(line MATCHES "^typedef enum logic .(.+):0. {$")
    range_width("${CMAKE_MATCH_1}" total)
    set(members "")
  elseif(line MATCHES "^typedef struct packed {$")
    set(total 0)
    set(members "")
  elseif(line MATCHES "^[A-Z]+_([A-Z0-9_]+ = [0-9]+)$")
    string(TOLOWER "${CMAKE_MATCH_1}" member)
    list(APPEND members "${member}")
  elseif(line MATCHES "^} ([a-z_]+_([et]))$")
    set(width_${CMAKE_MATCH_1} ${total})
    type_name(${CMAKE_MATCH_1} name)
    if(CMAKE_MATCH_2 STREQUAL "e")
      enum_text(${name} "${members}" text)
    elseif(total GREATER 64)
      message(FATAL_ERROR "${PACKAGE}: ${CMAKE_MATCH_1} has ${total} bits, and the limit is 64")
    else()
      struct_text(${name} "${members}" ${total} text)
    endif()
    string(APPEND body "${text}")
  elseif(line MATCHES "^(logic|logic .(.+):0.|[a-z_]+_([et])) ([a-z0-9_]+)$")
    set(kind "plain")
    if(CMAKE_MATCH_1 STREQUAL "logic")
      set(type "bool")
      set(width 1)
    elseif(CMAKE_MATCH_3)
      type_name(${CMAKE_MATCH_1} type)
      set(width ${width_${CMAKE_MATCH_1}})
      if(CMAKE_MATCH_3 STREQUAL "t")
        set(kind "struct")
      endif()
    else()
      set(type "unsigned")
      range_width("${CMAKE_MATCH_2}" width)
    endif()
    math(EXPR total "${total} + ${width}")
    list(APPEND members "${kind}:${type}:${CMAKE_MATCH_4}:${width}")
  elseif(NOT line MATCHES "^(end)?package")
    message(FATAL_ERROR "${PACKAGE}: cannot export '${line}'")
  endif()
endforeach()

file(CONFIGURE OUTPUT "${HEADER}" @ONLY CONTENT "// Generated from rtl/wf_pkg.sv, which has the comments.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace wormfold::hw {

/// Every value of an enum, with the name that users type.
template <typename Enum>
inline constexpr auto names = nullptr;

@body@}  // namespace wormfold::hw
")
