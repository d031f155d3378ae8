#include "targets.hpp"

#include <growcheck/model/rules.hpp>

namespace growcheck {

Targets operator||(const Targets& a, const Targets& b) {
  return {[=](Target target) { return a.contains(target) || b.contains(target); }};
}
Targets operator&&(const Targets& a, const Targets& b) {
  return {[=](Target target) { return a.contains(target) && b.contains(target); }};
}

Targets select_no_targets() {
  return {[](Target) { return false; }};
}
Targets everywhere() {
  return {[](Target) { return true; }};
}
Targets before(Release release) {
  return {[=](Target target) { return target.release < release; }};
}
Targets since(Release release) {
  return {[=](Target target) { return target.release >= release; }};
}
Targets on(Arch arch) {
  return {[=](Target target) { return target.arch == arch; }};
}
Targets on_word(int bits) {
  return {[=](Target target) { return get_port(target.arch).word_bits == bits; }};
}
Targets unguarded_releases() { return before(go1(10)); }

}  // namespace growcheck
