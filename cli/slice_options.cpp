#include "cli/slice_options.hpp"

#include <iostream>

namespace growcheck::cli {

void SliceOptions::declare_options(Options& options) {
  constexpr NameTable<Escape, 3> escape_names{
      {{Escape::heap, "heap"}, {Escape::local, "local"}, {Escape::returned, "returned"}}};
  options.add_string("--elem", "TYPE", elem, "The element's Go type");
  options.add_integer<std::int64_t>("--size", size, "Or its size in bytes");
  options.add_flag("--pointers", pointers, "With --size: it holds a pointer");
  options.set_exclusive("--elem", {"--size", "--pointers"});
  options.add_enum("--escape", escape_names, escape,
                   "The result of escape analysis (default: heap)");
}

Element SliceOptions::get_element(Target target) const {
  if (elem) return parse_go_type(*elem, target.arch, target.release);
  if (!size)
    throw std::invalid_argument(
        "name the element with --elem TYPE, or give its bytes with --size N");
  return {*size, pointers};
}

void SliceOptions::warn_if_element_is_a_slice() const {
  if (elem && elem->starts_with("[]")) {
    std::cerr << "note: that is for a slice of slices; for a " << quote_excerpt(*elem)
              << ", --elem takes " << quote_excerpt(elem->substr(2)) << '\n';
  }
}

}  // namespace growcheck::cli
