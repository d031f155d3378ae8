// Properties of rounding a request up to an allocation size.
#include "catalogue.hpp"

namespace growcheck {

std::vector<Property> make_rounding_properties() {
  const BranchSet classes_and_pages = Rounding::size_class | Rounding::page | Rounding::page_wraps;
  const Domain all_but_the_largest = [](const Rules& rules) {
    return Variables{{Role::pointers, 0, 1}, {Role::bytes, 1, rules.get_max_uint() - 1}};
  };
  return {
      Property{
          .name = "rounding-covers",
          .claim = "Rounding gives at least the bytes that were asked for",
          .domain = byte_counts,
          .holds =
              provable([](const auto& go, Inputs auto in) { return go.round(in) >= in.bytes; }),
          .about = classes_and_pages,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "rounding-monotonic",
          .claim = "A larger request never gets fewer bytes",
          .domain = all_but_the_largest,
          .holds = provable([](const auto& go, Inputs auto in) {
            return go.round(in) <= go.round({.bytes = in.bytes + 1, .pointers = in.pointers});
          }),
          .about = classes_and_pages,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "rounding-idempotent",
          .claim = "Rounding twice gives the same as rounding once",
          .domain = byte_counts,
          .holds = provable([](const auto& go, Inputs auto in) {
            const auto rounded = go.round(in);
            return go.round({.bytes = rounded, .pointers = in.pointers}) == rounded;
          }),
          .about = classes_and_pages,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "rounding-tight",
          .claim = "A request moves on to a larger block only when the smaller one is full",
          .domain = all_but_the_largest,
          .holds = provable([](const auto& go, Inputs auto in) {
            const auto rounded = go.round(in);
            return rounded == in.bytes ||
                   go.round({.bytes = in.bytes + 1, .pointers = in.pointers}) == rounded;
          }),
          .about = classes_and_pages,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "rounding-waste-bounded",
          .claim = "Rounding adds fewer than 16 bytes, or less than a quarter",
          .domain = byte_counts,
          .holds = provable([](const auto& go, Inputs auto in) {
            const auto waste = go.round(in) - in.bytes;
            return waste < 16 || 4 * waste < in.bytes;
          }),
          .about = classes_and_pages,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "rounding-matches-oracle",
          .claim = "Rounding gives what the big-integer oracle gives",
          .domain = byte_counts,
          .holds = provable(
              [](const auto& go, Inputs auto in) { return go.round(in) == go.oracle().round(in); }),
          .about = classes_and_pages,
      },
  };
}

}  // namespace growcheck
