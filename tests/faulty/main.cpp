// `faulty_adapter NAME` implements the line protocol with the mutant of that name.
#include <charconv>
#include <iostream>

#include "props/conformance/capacity/results.hpp"
#include "support/mutants.hpp"

int main(int argc, char** argv) try {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  for (const auto& fault : growcheck::test::list_mutants()) {
    if (argc != 2 || fault.name != argv[1]) continue;
    const auto mutant = fault.build_mutant();
    for (std::string line; std::getline(std::cin, line);) {
      const char* cursor = line.data() + line.find(' ');
      const auto parse_field = [&, end = line.data() + line.size()] {
        std::int64_t number = 0;
        cursor = std::from_chars(cursor + 1, end, number).ptr;
        return number;
      };
      const growcheck::Question input{parse_field(), parse_field() == 1, parse_field(),
                                      parse_field(), parse_field()};
      std::cout << to_string(growcheck::ActualResult{mutant(input)}) << '\n';
      if (std::cin.rdbuf()->in_avail() <= 0) std::cout.flush();
    }
    return 0;
  }
  return 2;
} catch (const std::exception&) {
  return 2;
}
