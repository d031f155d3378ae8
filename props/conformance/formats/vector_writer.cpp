#include <filesystem>
#include <ostream>
#include <stdexcept>
#include <utility>

#include "../../util/system/temp_directory.hpp"
#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "vector_file_writer.hpp"

namespace growcheck {

// The checksum is part of the format: a sum of one hash for each input.
void VectorFilePreamble::add(const Question& q) {
  std::uint64_t hash = 0;
  for (const std::int64_t field : {q.size, std::int64_t{q.pointers ? 1 : 0}, q.len, q.cap, q.add}) {
    hash = (hash + static_cast<std::uint64_t>(field) + 1) * 0x9e37'79b9'7f4a'7c15U;
    hash ^= hash >> 32U;
  }
  checksum = checksum.value_or(0) + hash;
  ++row_count;
}

// The metadata line has no comma, so that a spreadsheet keeps it in one cell.
std::string format_vector_header(const VectorFilePreamble& metadata, bool with_results) {
  std::string remarks;
  for (const std::string& remark : metadata.remarks)
    remarks += str_cat(remark_prefix, remark, '\n');
  return str_cat(
      "# growcheck-vectors version=", vector_format_version, " rows=", metadata.row_count,
      metadata.checksum ? str_cat(" checksum=", *metadata.checksum) : "",
      metadata.optional_above_bytes ? str_cat(" tried-above=", *metadata.optional_above_bytes) : "",
      metadata.is_program_output ? " by=program" : "", '\n', remarks,
      "go,arch,size,ptrs,len,cap,add", with_results ? ",result\n" : "\n");
}

// The release has the prefix `go`, because a spreadsheet would convert 1.20 to 1.2.
std::string format_row_prefix(Target target) {
  return to_string(target.release) + ',' + to_string(target.arch) + ',';
}

std::string format_vector_row(std::string_view prefix, const Question& question,
                              std::string_view result) {
  std::string row;
  row.reserve(100);
  write_fields(question, ',', row += prefix);
  if (!result.empty()) (row += ',') += result;
  row += '\n';
  return row;
}

void write_vectors(Target target, const Plan& plan, bool with_results, std::ostream& out) {
  const Rules rules = rules_of(target);
  VectorFilePreamble metadata;
  for_each_test_case(rules, plan, [&](const Question& q) { metadata.add(q); });
  out << format_vector_header(metadata, with_results);
  const std::string start = format_row_prefix(target);
  for_each_test_case(rules, plan, [&](const Question& q) {
    out << format_vector_row(start, q,
                             with_results ? format_response(rules, append(rules, q)) : "");
  });
}

// The JSON is written directly: no field needs escaping, and building an object for each row would
// take five times as long.
void write_json_vectors(Target target, const Plan& plan, bool with_results, std::ostream& out) {
  const Rules rules = rules_of(target);
  const std::string start = str_cat(R"({"go":")", format_version(target.release), R"(","arch":")",
                                    to_string(target.arch));
  const char* separator = "[\n";
  for_each_test_case(rules, plan, [&](const Question& q) {
    out << std::exchange(separator, ",\n") << start << R"(","size":")" << q.size << R"(","ptrs":")"
        << q.pointers << R"(","len":")" << q.len << R"(","cap":")" << q.cap << R"(","add":")"
        << q.add;
    if (with_results) out << R"(","result":")" << format_response(rules, append(rules, q));
    out << "\"}";
  });
  out << "\n]\n";
}

VectorFileWriter::VectorFileWriter(const std::string& name) : file_(name) {
  if (std::filesystem::exists(name) && !std::filesystem::is_empty(name)) {
    try {
      std::ifstream old(name, std::ios::binary);
      for (VectorReader reader(old, {.unknown = true}); reader.read_next() != nullptr;) continue;
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          str_cat(name, " is not a vector file, so it is not replaced (", error.what(), ')'));
    }
  }
  // The file is unlinked at once, and stays usable while it is open.
  rows_.open(TempDirectory().write("rows", ""), std::ios::in | std::ios::out | std::ios::binary);
}

void VectorFileWriter::add(const TestVector& row) {
  metadata_.add(row.question);
  rows_ << format_vector_row(format_row_prefix(row.target), row.question, to_string(row.actual));
}

void VectorFileWriter::commit(std::optional<std::uint64_t> optional_above_bytes,
                              std::vector<std::string> remarks) {
  if (!rows_.flush() || !rows_.seekg(0))
    throw std::runtime_error("a temporary file cannot be written");
  metadata_.optional_above_bytes = optional_above_bytes;
  metadata_.remarks = std::move(remarks);
  file_.get_stream() << format_vector_header(metadata_) << rows_.rdbuf();
  file_.commit();
}

}  // namespace growcheck
