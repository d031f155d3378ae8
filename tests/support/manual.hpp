// Parses and runs the manual's `console` blocks.
#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace growcheck::test {

/// One `console` block.
struct Example {
  std::string id;  ///< The page's name and the block's number in it.
  std::string commands;
  std::string expected_output;  ///< The expected output. A line `...` matches any lines.
  /// The expected non-zero exit statuses in order, from `<!-- exit status 1, 2 -->` above the
  /// block.
  std::string expected_statuses = {};
};

std::ostream& operator<<(std::ostream& out, const Example& example);

/// Returns the blocks that are marked `<!-- needs Go -->` if `needs_go` is set, else the others.
std::vector<Example> load_manual_examples(bool needs_go);

/// Runs `example` in a directory with the manual's files. Fails, with a description, if the output
/// or the exit statuses differ from the expected ones.
testing::AssertionResult check_example(const Example& example);

}  // namespace growcheck::test
