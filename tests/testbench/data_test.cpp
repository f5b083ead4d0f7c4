// A collective's data: from and to CSV, and at random.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/catch.hpp"
#include "wormfold/arithmetic.hpp"
#include "wormfold/names.hpp"
#include "wormfold/random.hpp"
#include "wormfold/random_data.hpp"
#include "wormfold/rank_csv.hpp"

namespace wormfold {
namespace {

using enum hw::DataType;

/// The inputs in `text`, written out again.
std::string reread(std::string_view text, DataType type = f64, int ranks = 2,
                   Collective collective = Collective::allreduce) {
  Call call{.collective = collective, .type = type};
  return format_outputs(parse_inputs(text, "in.csv", call, ranks), call);
}

TEST_CASE("a CSV as spreadsheets save it reads as the clean one") {
  const std::string text =
      GENERATE("1.5,-2,300\n4,5.25,6", "1.5,-2,300\r\n4,5.25,6\r\n", "1.5,-2,300\r4,5.25,6\r",
               "1.5;-2;300\n4;5.25;6\n", "1.5\t-2\t300\n4\t5.25\t6\n", "1,5;-2;300\n4;5,25;6\n",
               "1,5\t-2\t300\n4\t5,25\t6\n", "\"1.5\",\"-2\",\" 300\"\n\"4\",\"5.25\",\"6\"",
               "\n1.5,-2,300\n\n,,\n  \n4,5.25,6\n,,\n\n", "1.5,-2,300,\n4,5.25,6,,,\n",
               " 1.5 , -2 ,\t300\n4, 5.25,\t6 \n", "a,b,c\n1.5,-2,300\n4,5.25,6\n",
               "2024 results; second try,,\n,,\nx1,x2,\"x\n3\"\n1.5,-2,300\n4,5.25,6\n",
               "sep=;\n1.5;-2;300\n4;5.25;6\n", ",,,\n,a,b,c\n,1.5,-2,300\n,4,5.25,6\n",
               "\"1,5\",-2,300\n4,\"5,25\",6\n", "+1.50,-2.0,3E+02\n4.,525e-2,6\n");
  CAPTURE(text);
  CHECK(reread(text) == "1.5,-2,300\n4,5.25,6\n");
}

TEST_CASE("a bad or ambiguous CSV gives file and line and reason") {
  const auto [type, text, message] = GENERATE(table<DataType, std::string, std::string>({
      {i8, "1,2\n3,300", "in.csv:2: column 2, '300', does not fit i8, which holds -128 to 127"},
      {i8, "-129\n1", "in.csv:1: column 1, '-129', does not fit i8"},
      {u8, "-1\n1", "does not fit u8, which holds 0 to 255"},
      {u64, "18446744073709551616\n1", "does not fit u64"},
      {i64, "9223372036854775808\n1", "does not fit i64"},
      {i32, "1\n1.5", "in.csv:2: column 1, '1.5', is not a whole number"},
      {i32, "nan\n1", "in.csv:1: column 1, 'nan', is not a whole number"},
      {i64, "1.23457E+11\n1", "is not a whole number with all its digits"},
      {i32, "1.000;2\n3;4", "'1.000', has decimals or a thousands separator"},
      {i32, "1.55e1\n1", "is not a whole number"},
      {i32, "15e-1\n1", "is not a whole number"},
      {f64, "1,\u22122\n3,4", "a typographic minus"},
      {f16, "1\n65520", "in.csv:2: column 1, '65520', is too large for f16"},
      {bf16, "1\n3.4e38", "is too large for bf16"},
      {f32, "1\n-3.5e38", "is too large for f32"},
      {f64, "1\n1e309", "is too large for f64"},
      {f64, "1,2\r\n\r\n3\r\n", "in.csv:3: this row has 1 values, but line 1 has 2"},
      {f64, "1,,2\n3,4,5", "in.csv:1: column 2 is empty"},
      {f64, ",1\n2,3", "in.csv:1: column 1 is empty"},
      {f64, "1,2\n,3", "in.csv:2: column 1 is empty"},
      {f64, "1,2x\n3,4\n5,6", "in.csv:1: column 2, '2x', is not a number"},
      {f64, "1O,2O\n3,4\n5,6", "in.csv:1: column 1, '1O', is not a number"},
      {f64, "l\n3", "line 1 has no number, so it was taken for a header"},
      {f64, "1\nN/A\n3", "in.csv:2: column 1, 'N/A', is not a number"},
      {f64, "--1\n3", "is not a number"},
      {f64, "0,1\n1,2\n3,4", "in.csv:3: there are 3 rows of numbers for 2 ranks"},
      {f64, "Rank,a\n0,5\n1,6", "in.csv:1: column 1 is headed 'Rank'"},
      {f64, ",a\n0,5\n1,6", "seems to number the rows"},
      {f64, "1,234;2\n3;4", "could have a decimal comma or a thousands separator"},
      {f64, "\"1,234\",2\n3,4", "could have a decimal comma or a thousands separator"},
      {f64, "1,5;2\n1.234;4", "has a comma, but '1.234' on line 2 has a point"},
      {f64, "\"1,234.5\",2\n3,4", "without thousands separators"},
      {f64, "1 234,2\n3,4", "without thousands separators"},
      {f64, "1,000\n2,500", "in.csv:1: column 2, '000', looks like the end of a number"},
      {f64, "1,2\n\"3,4\n", "in.csv:2: a quote is not closed"},
      {f64, "", "in.csv: there is no row of numbers"},
  }));
  CAPTURE(text);
  CHECK_THROWS_WITH(reread(text, type), ContainsSubstring(message));
}

std::string doubt_about(std::string_view text, DataType type = f64,
                        Collective collective = Collective::allreduce) {
  Call call{.collective = collective, .type = type};
  std::optional<std::string> doubt;
  parse_inputs(text, "in.csv", call, 2, &doubt);
  return doubt.value_or("");
}

TEST_CASE("rows that could be one column with commas in it get a warning") {
  CHECK_THAT(doubt_about("1,5\n2,25\n"),
             ContainsSubstring("in.csv:1: '1,5' is read as two values"));
  CHECK_THAT(doubt_about("mass\n-0,5\n2,25E-3\n"), ContainsSubstring("in.csv:2: '-0,5'"));
  CHECK_THAT(doubt_about("1,500.5\n12,250.25\n"), ContainsSubstring("'1,500.5'"));
  CHECK_THAT(doubt_about("1,500\n12,250\n", i32), ContainsSubstring("'1,500'"));
  for (const auto* text : {"1,2.5\n3,-0\n", "1,2\n3,inf\n", "1,2\n3.5,4\n", "a,b\n1,5\n2,25\n",
                           "sep=,\n1,5\n2,25\n", "1;5\n2;25\n", "1,2,3\n4,5,6\n", "1\n2\n"}) {
    CAPTURE(text);
    CHECK(doubt_about(text).empty());
  }
  CHECK(doubt_about("1,5\n2,25\n", i32).empty());
  CHECK(doubt_about("1,5\n2,25\n", f64, Collective::alltoall).empty());

  CHECK(reread("1,5\n2,25\n") == "1,5\n2,25\n");
  CHECK(reread("sep=;\n1,5\n2,25\n") == "1.5\n2.25\n");
  CHECK(reread("\"1,5\"\n\"2,25\"\n") == "1.5\n2.25\n");
  CHECK(reread("sep=,\n7,8", i32, 2, Collective::broadcast) == "7,8\n");
}

TEST_CASE("a header with too few names for its rows gets a warning") {
  CHECK_THAT(doubt_about("a,b\n1,5,2,25\n3,5,4,75\n"),
             ContainsSubstring("in.csv:1: this header has 2 names, but all 4 values"));
  CHECK_THAT(doubt_about("\"a\",\"b\"\n\"1\",5,6\n\"2\",7,8\n"), ContainsSubstring("row numbers"));
  CHECK(doubt_about("A title\n1,2,3\n4,5,6\n").empty());
}

TEST_CASE("special values and the ends of each range survive CSV") {
  for (const auto type : {f16, bf16, f32, f64}) {
    CHECK(reread("nan,inf,-0\n-NaN,-Infinity,-1e-999", type) == "nan,inf,-0\nnan,-inf,-0\n");
  }
  CHECK(reread("65519\n6e-8", f16) == "65504\n5.9604645e-08\n");
  CHECK(reread("-128,127\n3.00,-0", i8) == "-128,127\n3,0\n");
  CHECK(reread("1.500E+03\n-2.000000000000000000e+00", i32) == "1500\n-2\n");
  CHECK(reread("-9223372036854775808\n1", i64) == "-9223372036854775808\n1\n");
  CHECK(reread("18446744073709551615\n1", u64) == "18446744073709551615\n1\n");
  // Just above half-way between two floats; by way of a double it would round down.
  CHECK(reread("16777217.000000000001\n1", f32) == "16777218\n1\n");
}

TEST_CASE("any bits survive being written and read") {
  Random random{1, 0};
  for (const auto& [type, name] : hw::names<DataType>) {
    Call call{.collective = Collective::allreduce, .type = type};
    std::vector<std::byte> row(4096);
    for (auto& byte : row) byte = static_cast<std::byte>(random.bits());
    for (std::size_t i = 0; is_floating(type) && i < row.size() / size_of(type); ++i) {
      if (std::isnan(load_float(type, row, i))) store_float(type, row, i, 0);
    }
    CAPTURE(name);
    CHECK((parse_inputs(format_outputs({row}, call), "", call, 1).front() == row));
  }
}

TEST_CASE("the root's row may stand alone unless a row may have been lost") {
  CHECK(reread("7,8", i32, 4, Collective::broadcast) == "7,8\n");
  CHECK(reread("a,b\n7,8", i32, 4, Collective::broadcast) == "7,8\n");
  CHECK_THROWS_WITH(reread("l\n7", i32, 2, Collective::broadcast), ContainsSubstring("header"));
  CHECK_THROWS_WITH(reread("1,2,3", i32, 2, Collective::scatter),
                    ContainsSubstring("in.csv:1: this row has 3 values; scatter needs"));
}

constexpr int kElements = 256;

std::vector<std::byte> fold_random(DataType type, Op op, int ranks) {
  const Call call{.collective = Collective::allreduce, .type = type, .op = op, .count = kElements};
  auto result = random_input(call, 0, ranks, 1);
  for (int rank = 1; rank < ranks; ++rank) {
    combine(call, random_input(call, rank, ranks, 1), result);
  }
  return result;
}

TEST_CASE("random data gives results that can tell right from wrong") {
  const int ranks = GENERATE(2, 64, 1024);
  CAPTURE(ranks);
  for (const auto op : {Op::sum, Op::prod}) {
    const auto result = fold_random(f16, op, ranks);
    int ordinary = 0;
    for (int i = 0; i < kElements; ++i) ordinary += std::isnormal(load_float(f16, result, i));
    CHECK(ordinary >= kElements - 1);
  }
  CHECK(std::ranges::count(fold_random(u8, Op::prod, ranks), std::byte{0}) == 0);
  for (const auto op : {Op::land, Op::lor, Op::lxor, Op::band, Op::bor}) {
    const std::byte trivial{static_cast<unsigned char>(op == Op::band ? 0xFF : 0)};
    const auto trivial_results = std::ranges::count(fold_random(u8, op, ranks), trivial);
    CAPTURE(name_of(op));
    CHECK(trivial_results > kElements / 8);
    CHECK(trivial_results < kElements * 7 / 8);
  }
}

TEST_CASE("random data depends on seed and rank and carries the rank as its index") {
  const Call call{.collective = Collective::reduce, .type = f32, .op = Op::minloc, .count = 8};
  const auto input = random_input(call, 5, 64, 1);
  CHECK(input == random_input(call, 5, 64, 1));
  CHECK(input != random_input(call, 5, 64, 2));
  Located<float> last{};
  std::memcpy(&last, &input[input.size() - sizeof last], sizeof last);
  CHECK(last.index == 5);
  const Call sum{.collective = Collective::reduce, .count = 8};
  CHECK(random_input(sum, 5, 64, 1) != random_input(sum, 6, 64, 1));
}

}  // namespace
}  // namespace wormfold
