#include "go_type.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>

#include <boost/algorithm/string/case_conv.hpp>

#include <growcheck/model.hpp>

#include "../util/text.hpp"
#include "go_tokens.hpp"

namespace growcheck {
namespace {

using Bytes = std::uint64_t;

constexpr int max_depth = 100;
constexpr int max_instantiations = 10'000;  // Nested generics can expand exponentially.

struct Layout {
  Bytes size = 0;
  Bytes align = 1;
  bool pointers = false;
};

// Layout-equivalent definitions of common standard library types, in the newest release.
const std::map<std::string_view, std::string_view> standard_types{
    {"atomic.Bool", "int32"},
    {"atomic.Int32", "int32"},
    {"atomic.Pointer", "*int"},
    {"atomic.Uint32", "int32"},
    {"atomic.Uint64", "atomic.Int64"},
    {"atomic.Value", "any"},
    {"big.Int", "struct{ a bool; b []uint }"},
    {"bytes.Buffer", "struct{ a []byte; b int; c int8 }"},
    {"context.Context", "any"},
    {"io.Reader", "any"},
    {"io.Writer", "any"},
    {"json.RawMessage", "[]byte"},
    {"net.IP", "[]byte"},
    {"netip.Addr", "struct{ a, b uint64; c *int }"},
    {"sql.NullString", "struct{ a string; b bool }"},
    {"strings.Builder", "struct{ a *int; b []byte }"},
    {"sync.Mutex", "[2]int32"},
    {"sync.Once", "[3]int32"},
    {"sync.RWMutex", "[6]int32"},
    {"sync.WaitGroup", "struct{ a atomic.Int64; b int32 }"},
    {"time.Duration", "int64"},
    {"time.Time", "struct{ a, b int64; c *int }"},
    {"unsafe.Pointer", "*int"}};

struct LegacyType {
  std::string_view name;
  Release until;
  std::string_view source;
};

constexpr std::array<LegacyType, 5> legacy_types{
    {{"bytes.Buffer", go1(11), "struct{ a []byte; b, c int; d [64]byte }"},
     {"sync.WaitGroup", go1(10), "[4]int32"},
     {"sync.WaitGroup", go1(17), "[3]int32"},
     {"sync.WaitGroup", go1(19), "struct{ a int64; b int32 }"},
     {"time.Time", go1(8), "struct{ a int64; b int32; c *int }"}}};

class TypeParser {
 public:
  TypeParser(std::string_view source, Arch arch, Release release)
      : tokens_(source),
        release_(release),
        rules_(rules_of({newest_release, arch})),
        word_(static_cast<Bytes>(rules_.get_word_bytes())) {}

  /// Parses declarations and then the element type, which defaults to the only unreferenced
  /// declared type.
  Layout parse_element() {
    if (tokens_.peek_token() == "var" || tokens_.peek_token() == "make") {
      throw std::invalid_argument("give the element's type alone: for a []int, that is int");
    }
    while (tokens_.peek_token() == "type" || tokens_.peek_token() == "const") parse_declarations();
    if (tokens_.peek_token().empty() && !declared_.empty())
      return get_declared_layout(find_root_type(), {}, 0);
    const Layout layout = parse_type(0, true);
    tokens_.consume_if(";");
    if (!tokens_.peek_token().empty()) tokens_.throw_syntax_error("nothing more");
    return layout;
  }

 private:
  struct Declaration {
    GoTokens type;
    std::vector<std::string> parameters = {};
    std::optional<Layout> layout = {};  ///< Cached, unless the type is generic.
    bool in_progress = false;
  };

  // Type arguments and constants are evaluated on use, so that an unused one causes no error.
  struct TypeArgument;
  using TypeScope = std::map<std::string, const TypeArgument*>;
  struct TypeArgument {
    GoTokens type;
    TypeScope scope;
  };
  struct Constant {
    GoTokens expression;
    Bytes iota = 0;
    std::optional<Bytes> value = {};
  };

  void parse_declarations() {
    const bool constants = tokens_.consume_token() == "const";
    const bool grouped = tokens_.consume_if("(");
    std::vector<GoTokens> expressions;
    for (Bytes iota = 0; grouped ? !tokens_.consume_if(")") : iota == 0; ++iota) {
      constants ? parse_constant_spec(iota, expressions) : parse_type_spec();
      if (!tokens_.peek_token().empty() && tokens_.peek_token() != ")") tokens_.expect_token(";");
    }
    tokens_.consume_if(";");
  }

  /// A spec without `=` repeats `expressions`, which are those of the previous spec in its group.
  void parse_constant_spec(Bytes iota, std::vector<GoTokens>& expressions) {
    const std::set<std::string> referenced_by_types = referenced_;
    std::vector<std::string> names{parse_name()};
    while (tokens_.consume_if(",")) names.push_back(parse_name());
    if (tokens_.is_at_name()) parse_type(0, false);
    if (tokens_.consume_if("=")) expressions = skip_list(0);
    if (expressions.size() != names.size()) {
      throw std::invalid_argument(
          str_cat("the constant ", quote_excerpt(names.front()), " needs one value for each name"));
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      constants_.insert_or_assign(names[i], Constant{expressions[i], iota});
    }
    referenced_ = referenced_by_types;
  }

  void parse_type_spec() {
    current_type_name_ = parse_name();
    std::vector<std::string> parameters;
    if (is_at_type_parameters()) {
      tokens_.expect_token("[");
      for (const GoTokens& parameter : skip_list(0))
        parameters.emplace_back(parameter.peek_token());
      tokens_.expect_token("]");
    }
    tokens_.consume_if("=");
    if (!declared_.emplace(current_type_name_, Declaration{tokens_, parameters}).second) {
      throw std::invalid_argument(quote_excerpt(current_type_name_) + " is declared twice");
    }
    parse_type(0, false);
  }

  std::string find_root_type() const {
    std::vector<std::string> names;
    for (const auto& entry : declared_) {
      if (!referenced_.contains(entry.first)) names.push_back(entry.first);
    }
    if (names.size() == 1) return names.front();
    throw std::invalid_argument(str_cat(
        "several types are declared: name the element after them, as in ",
        quote_excerpt("...; " + (names.empty() ? declared_.begin()->first : names.back()))));
  }

  /// Parses the type at `tokens` in `scope`, and then restores the position.
  Layout parse_type_at(GoTokens tokens, TypeScope scope, int depth) {
    std::swap(tokens, tokens_);
    std::swap(scope, scope_);
    const Layout layout = parse_type(depth, true);
    tokens_ = tokens;
    scope_ = scope;
    return layout;
  }

  Layout get_declared_layout(const std::string& type_name,
                             const std::vector<TypeArgument>& arguments, int depth) {
    Declaration& declaration = declared_.at(type_name);
    if (declaration.layout) return *declaration.layout;
    if (!declaration.parameters.empty()) {
      if (++instantiation_count_ > max_instantiations) {
        throw std::invalid_argument(str_cat("the type has more than ", max_instantiations,
                                            " instantiations of generic types"));
      }
      TypeScope scope;
      for (std::size_t i = 0; i < declaration.parameters.size(); ++i) {
        scope[declaration.parameters[i]] = i < arguments.size() ? &arguments[i] : nullptr;
      }
      return parse_type_at(declaration.type, scope, depth);
    }
    if (std::exchange(declaration.in_progress, true)) {
      throw std::invalid_argument(quote_excerpt(type_name) + " contains itself");
    }
    return declaration.layout.emplace(parse_type_at(declaration.type, {}, depth));
  }

  /// Returns whether `[T any]` follows, as opposed to the `[N]` or `[N * 2]` of an array.
  bool is_at_type_parameters() const {
    GoTokens lookahead = tokens_;
    if (!lookahead.consume_if("[") || !lookahead.is_at_name()) return false;
    lookahead.consume_token();
    return lookahead.is_at_name() || lookahead.peek_token() == "," ||
           lookahead.peek_token() == "~" || lookahead.peek_token() == "interface";
  }

  Layout make_pointer_layout(Bytes words) const { return {words * word_, word_, true}; }

  /// `needs_size` is false behind a pointer, where undeclared names are allowed.
  Layout parse_type(int depth, bool needs_size) {
    check_depth(depth);
    if (tokens_.consume_if("(")) {
      const Layout inner = parse_type(depth + 1, needs_size);
      tokens_.expect_token(")");
      return inner;
    }
    if (tokens_.consume_if("struct")) return parse_struct_fields(depth + 1, needs_size);
    if (tokens_.consume_if("interface")) {
      skip_group("{", depth);
      return make_pointer_layout(2);
    }
    if (tokens_.consume_if("func")) {
      skip_signature(depth);
      return make_pointer_layout(1);
    }
    Bytes words = 1;
    if (tokens_.consume_if("[")) {
      if (!tokens_.consume_if("]")) return parse_array(depth + 1, needs_size);
      words = 3;
    } else if (tokens_.consume_if("map")) {
      tokens_.expect_token("[");
      parse_type(depth + 1, false);
      tokens_.expect_token("]");
    } else if (tokens_.consume_if("chan")) {
      tokens_.consume_if("<-");
    } else if (tokens_.consume_if("<-")) {
      tokens_.expect_token("chan");
    } else if (!tokens_.consume_if("*")) {
      return parse_named_type(parse_name(), depth, needs_size);
    }
    parse_type(depth + 1, false);
    return make_pointer_layout(words);
  }

  std::string parse_name() {
    if (!tokens_.is_at_name()) tokens_.throw_syntax_error("a name or a type");
    return std::string(tokens_.consume_token());
  }

  Layout parse_named_type(std::string full_name, int depth, bool needs_size) {
    if (tokens_.consume_if(".")) full_name += '.' + parse_name();
    std::vector<TypeArgument> arguments;
    if (tokens_.consume_if("[")) {
      for (const GoTokens& argument : skip_list(depth)) arguments.push_back({argument, scope_});
      tokens_.expect_token("]");
    }
    if (full_name != current_type_name_) referenced_.insert(full_name);
    if (!needs_size) return {};
    if (scope_.contains(full_name)) {
      const TypeArgument* argument = scope_.at(full_name);
      if (argument == nullptr) {
        throw std::invalid_argument(
            str_cat("the size depends on the type parameter ", quote_excerpt(full_name),
                    ": write the element with its type arguments after the "
                    "declarations, as in \"...; Box[int]\", or use --size N"));
      }
      return parse_type_at(argument->type, argument->scope, depth + 1);
    }
    if (declared_.contains(full_name)) return get_declared_layout(full_name, arguments, depth + 1);
    for (const LegacyType& legacy : legacy_types) {
      if (legacy.name == full_name && release_ <= legacy.until)
        return parse_type_at(GoTokens(legacy.source), {}, depth);
    }
    if (const auto standard = standard_types.find(full_name); standard != standard_types.end()) {
      return parse_type_at(GoTokens(standard->second), {}, depth);
    }
    const auto make_number_layout = [&](Bytes size) { return Layout{size, std::min(size, word_)}; };
    const Layout two_words = make_pointer_layout(2);
    const std::map<std::string_view, Layout> predeclared{{"bool", make_number_layout(1)},
                                                         {"byte", make_number_layout(1)},
                                                         {"int8", make_number_layout(1)},
                                                         {"uint8", make_number_layout(1)},
                                                         {"int16", make_number_layout(2)},
                                                         {"uint16", make_number_layout(2)},
                                                         {"int32", make_number_layout(4)},
                                                         {"uint32", make_number_layout(4)},
                                                         {"rune", make_number_layout(4)},
                                                         {"float32", make_number_layout(4)},
                                                         {"int64", make_number_layout(8)},
                                                         {"uint64", make_number_layout(8)},
                                                         {"float64", make_number_layout(8)},
                                                         {"complex64", {8, 4}},
                                                         {"complex128", make_number_layout(16)},
                                                         {"int", make_number_layout(word_)},
                                                         {"uint", make_number_layout(word_)},
                                                         {"uintptr", make_number_layout(word_)},
                                                         {"string", two_words},
                                                         {"error", two_words},
                                                         {"any", two_words},
                                                         {"atomic.Int64", {8, 8}}};
    if (const auto known = predeclared.find(full_name); known != predeclared.end())
      return known->second;
    throw_unknown_name(full_name);
  }

  [[noreturn]] static void throw_unknown_name(std::string_view full_name) {
    throw std::invalid_argument(str_cat(
        quote_excerpt(full_name),
        " is not known: paste its declaration too, or give the element's bytes with --size N, "
        "and --pointers if it holds any. In Go, println(unsafe.Sizeof(s[0])) prints N"));
  }

  Layout parse_array(int depth, bool needs_size) {
    Bytes count = 0;
    if (needs_size) {
      count = parse_sum(std::nullopt, depth);
    } else {
      skip_list(depth);
    }
    tokens_.expect_token("]");
    const Layout element = parse_type(depth, needs_size);
    return {check_gc_limit(multiply_sizes(count, element.size)), element.align,
            element.pointers && count > 0};
  }

  // Constant expressions, on integers from 0 to the target's MaxInt. `iota` is set in a
  // declaration.
  Bytes parse_sum(std::optional<Bytes> iota, int depth) {
    Bytes value = parse_product(iota, depth);
    while (tokens_.peek_token() == "+" || tokens_.peek_token() == "-") {
      const bool is_sum = tokens_.consume_token() == "+";
      const Bytes operand = parse_product(iota, depth);
      if (!is_sum && operand > value)
        throw std::invalid_argument("an array length has a negative term");
      value = is_sum ? check_fits_int(value + operand) : value - operand;
    }
    return value;
  }

  Bytes parse_product(std::optional<Bytes> iota, int depth) {
    const std::set<std::string_view> operators{"*", "/", "%", "<<", ">>"};
    Bytes value = parse_operand(iota, depth);
    while (operators.contains(tokens_.peek_token())) {
      const std::string_view symbol = tokens_.consume_token();
      Bytes operand = parse_operand(iota, depth);
      if (symbol == "<<" || symbol == ">>") operand = Bytes{1} << std::min<Bytes>(operand, 63);
      if (symbol == "*" || symbol == "<<") {
        value = multiply_sizes(value, operand);
      } else if (operand == 0) {
        throw std::invalid_argument("an array length divides by zero");
      } else {
        value = symbol == "%" ? value % operand : value / operand;
      }
    }
    return value;
  }

  Bytes parse_operand(std::optional<Bytes> iota, int depth) {
    check_depth(depth);
    if (tokens_.consume_if("(")) {
      const Bytes value = parse_sum(iota, depth + 1);
      tokens_.expect_token(")");
      return value;
    }
    if (!tokens_.is_at_name()) return parse_literal();
    std::string name = parse_name();
    if (tokens_.consume_if(".")) name += '.' + parse_name();
    if (name == "iota" && iota) return *iota;
    if (!constants_.contains(name)) throw_unknown_name(name);
    Constant& constant = constants_.at(name);
    if (!constant.value) {
      const GoTokens position = std::exchange(tokens_, constant.expression);
      constant.value = parse_sum(constant.iota, depth + 1);
      if (!is_at_list_item_end()) tokens_.throw_syntax_error("+ - * / % << or >>");
      tokens_ = position;
    }
    return *constant.value;
  }

  Bytes parse_literal() {
    std::string digits = boost::to_lower_copy(std::string(tokens_.peek_token()));
    std::erase(digits, '_');
    const auto value = digits.starts_with("0x")   ? parse_integer<Bytes, 16>(digits.substr(2))
                       : digits.starts_with("0o") ? parse_integer<Bytes, 8>(digits.substr(2))
                       : digits.starts_with("0b") ? parse_integer<Bytes, 2>(digits.substr(2))
                       : digits.starts_with('0')  ? parse_integer<Bytes, 8>(digits)
                                                  : parse_integer<Bytes>(digits);
    if (!value && digits.size() >= 16) throw_overflow();
    if (!value) tokens_.throw_syntax_error("an array's length");
    tokens_.consume_token();
    return check_fits_int(*value);
  }

  Layout parse_struct_fields(int depth, bool needs_size) {
    Layout layout;
    bool ends_with_zero_size = false;
    tokens_.expect_token("{");
    while (!tokens_.consume_if("}")) {
      const auto [count, field] = parse_field_declaration(depth, needs_size);
      layout.size =
          check_fits_int(align_up(layout.size, field.align) + multiply_sizes(count, field.size));
      layout.align = std::max(layout.align, field.align);
      layout.pointers = layout.pointers || field.pointers;
      ends_with_zero_size = field.size == 0;
      if (tokens_.is_at_string()) tokens_.consume_token();
      if (tokens_.peek_token() != "}") tokens_.expect_token(";");
    }
    // gc pads a trailing zero-size field, so that its address does not point into the next object.
    layout.size = check_gc_limit(
        align_up(layout.size + (ends_with_zero_size && layout.size > 0 ? 1 : 0), layout.align));
    return layout;
  }

  /// Returns the number of fields in one declaration, and their layout.
  std::pair<Bytes, Layout> parse_field_declaration(int depth, bool needs_size) {
    if (tokens_.peek_token() == "*") return {1, parse_type(depth, needs_size)};
    const std::string first = parse_name();
    // An embedded `List[int]` ends after its brackets, where the field `a [N]int` continues.
    const GoTokens position = tokens_;
    if (tokens_.peek_token() == "[") skip_group("[", depth);
    const std::string_view next = tokens_.peek_token();
    const bool is_embedded = next == ";" || next == "}" || next == "." || tokens_.is_at_string();
    tokens_ = position;
    if (is_embedded) return {1, parse_named_type(first, depth, needs_size)};
    Bytes count = 1;
    for (; tokens_.consume_if(","); ++count) parse_name();
    return {count, parse_type(depth, needs_size)};
  }

  void skip_signature(int depth) {
    skip_group("(", depth);
    const std::string_view next = tokens_.peek_token();
    if (next == "(") {
      skip_group("(", depth);
    } else if (!next.empty() && next.find_first_of(";)]},\"`") != 0) {
      parse_type(depth + 1, false);
    }
  }

  bool is_at_list_item_end() const {
    return tokens_.peek_token().empty() || tokens_.peek_token().find_first_of(",;)]}") == 0;
  }

  /// Skips a comma-separated list, up to a closing bracket or semicolon. Returns the start of each
  /// item.
  std::vector<GoTokens> skip_list(int depth) {
    std::vector<GoTokens> items;
    do {
      if (!is_at_list_item_end()) items.push_back(tokens_);
      while (!is_at_list_item_end()) {
        const std::string_view token = tokens_.peek_token();
        if (token.find_first_of("([{") == 0) {
          skip_group(token, depth + 1);
        } else if (tokens_.consume_token() != current_type_name_) {
          referenced_.emplace(token);
        }
      }
    } while (tokens_.consume_if(","));
    return items;
  }

  /// Skips a bracketed group that does not affect the size, such as parameters or methods.
  void skip_group(std::string_view opener, int depth) {
    check_depth(depth + 1);
    tokens_.expect_token(opener);
    skip_list(depth);
    while (tokens_.consume_if(";")) skip_list(depth);
    tokens_.expect_token(opener == "(" ? ")" : opener == "[" ? "]" : "}");
  }

  static void check_depth(int depth) {
    if (depth > max_depth)
      throw std::invalid_argument(
          str_cat("the type is nested more than ", max_depth, " levels deep"));
  }

  [[noreturn]] void throw_overflow() const {
    throw std::invalid_argument(
        str_cat("the type is too large: its size overflows a ", rules_.word_bits, "-bit int"));
  }

  Bytes check_fits_int(Bytes size) const {
    if (size > static_cast<Bytes>(rules_.get_max_int())) throw_overflow();
    return size;
  }

  static Bytes check_gc_limit(Bytes size) {
    if (size >= Bytes{1} << 50U)
      throw std::invalid_argument("the type is too large: gc refuses one of 2^50 bytes or more");
    return size;
  }

  Bytes align_up(Bytes size, Bytes align) const {
    return check_fits_int((size + align - 1) / align * align);
  }

  Bytes multiply_sizes(Bytes a, Bytes b) const {
    return check_fits_int(
        multiply_checked(Word<Bytes>(a), Word<Bytes>(b)).value_or(~Bytes{0}).value());
  }

  GoTokens tokens_;
  Release release_;
  Rules rules_;
  Bytes word_;
  std::map<std::string, Declaration> declared_;
  std::map<std::string, Constant> constants_;
  std::string current_type_name_;
  std::set<std::string> referenced_;  ///< Names used outside their own declaration.
  TypeScope scope_;  ///< The arguments of the current generic type; null for an omitted argument.
  int instantiation_count_ = 0;
};

}  // namespace

Element parse_go_type(std::string_view source, Arch arch, Release release) {
  const Layout layout = TypeParser(source, arch, release).parse_element();
  return {static_cast<std::int64_t>(layout.size), layout.pointers};
}

}  // namespace growcheck
