#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

using Serve = CommandTest;

TEST_F(Serve, RespondsToEachLineAndContinuesAfterError) {
  const std::string input = "append 8 0 3 3 1\r\nappend 8 0 4 3 1\n" + std::string(3 << 20, 'x') +
                            "\nappend 8 0 1024 1024 1";
  const CommandResult exit = sh("growcheck serve --go 1.17", input);
  EXPECT_EQ(exit.out,
            "6\nerror len is greater than cap\nerror the line is longer than 1 MiB\n1280\n");
  EXPECT_EQ(exit.status, 0);
}

TEST_F(Serve, FlushesBeforeBlocking) {
  EXPECT_EQ(
      get_output(
          "mkfifo q a; timeout 60 growcheck serve --go 1.17 <q >a & exec 3>q 4<a\n"
          "for n in 3 1024; do echo append 8 0 $n $n 1 >&3; read -r cap <&4; echo $cap; done"),
      "6\n1280\n");
}

}  // namespace
}  // namespace growcheck::test
