// The only file that uses Boost.Process and Asio.
#include "process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <stdexcept>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/write.hpp>

// Boost 1.86 moved this interface to v1.
#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/async_pipe.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/env.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/io.hpp>
#include <boost/process/v1/search_path.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/async_pipe.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
namespace bp = boost::process;
#endif

#include "../text.hpp"
#include "process_tree_guard.hpp"

namespace growcheck {
namespace {

using namespace std::chrono_literals;

namespace asio = boost::asio;

std::string find_executable(const std::string& program) {
  if (program.find('/') != std::string::npos) return program;
  std::string found = bp::search_path(program).string();
  if (found.empty())
    throw std::runtime_error(str_cat(quote_excerpt(program), " was not found in PATH"));
  return found;
}

}  // namespace

struct OutputPipe {
  bp::async_pipe pipe;
  std::array<char, 1U << 16U> buffer{};
  std::string_view received = {};
  bool waiting = false;
  std::optional<Process::Clock::time_point> closed = {};

  void start_read() {
    received = {};
    if (closed || std::exchange(waiting, true)) return;
    pipe.async_read_some(asio::buffer(buffer), [this](auto error, std::size_t count) {
      waiting = false;
      received = {buffer.data(), count};
      if (error) closed = Process::Clock::now();
    });
  }
};

struct Process::State {
  asio::io_context io;
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
  bp::async_pipe in{io};
  OutputPipe out{bp::async_pipe(io)};
  OutputPipe err{bp::async_pipe(io)};
  bp::child child;
  ProcessTreeGuard descendants;

  std::string queued;
  std::string write_buffer;
  bool closing = false;
  ProcessLog log;
  std::optional<Clock::time_point> exit_time;
  std::optional<std::uint64_t> memory_limit;
  bool out_of_memory = false;
  Clock::time_point last_memory_check = Clock::now();

  void start_write() {
    if (!write_buffer.empty()) return;
    if (queued.empty() && closing) in.close();
    if (queued.empty()) return;
    write_buffer.swap(queued);
    asio::async_write(in, asio::buffer(write_buffer), [this](auto error, std::size_t /*count*/) {
      if (!error) write_buffer.clear();
    });
  }

  bool exceeds_memory_limit(Clock::time_point now) {
    if (!memory_limit || now - last_memory_check < 5ms) return false;
    last_memory_check = now;
    return descendants.get_resident_bytes() > *memory_limit;
  }
};

Process::Process(const std::vector<std::string>& command, const LaunchOptions& launch)
    : state_(std::make_unique<State>()) {
  State& s = *state_;
  bp::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : launch.environment) environment[name] = value;
  try {
    s.child =
        bp::child(bp::exe = find_executable(command.front()),
                  bp::args = std::vector(command.begin() + 1, command.end()), (bp::std_in < s.in),
                  (bp::std_out > (launch.reads_standard_error ? s.err : s.out).pipe),
                  (bp::std_err > (launch.reads_standard_error ? s.out : s.err).pipe),
                  bp::extend::on_exec_setup([&](auto&) {
                    ProcessTreeGuard::initialize_child();
                    const rlimit none{};
                    if (launch.memory_limit) ::setrlimit(RLIMIT_CORE, &none);
                  }),
                  environment);
  } catch (const bp::process_error& error) {
    throw std::runtime_error(
        str_cat(quote_excerpt(command.front()), " cannot be run: ", error.code().message()));
  }
  s.child.detach();
  // A later child that inherited these descriptors would keep the pipes open.
  for (const int descriptor :
       {s.in.native_sink(), s.out.pipe.native_source(), s.err.pipe.native_source()})
    ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  s.descendants.guard_group(s.child.id());
  s.memory_limit = launch.memory_limit;
}

Process::~Process() = default;

void Process::queue_input(std::string_view bytes) { state_->queued += bytes; }

bool Process::has_unsent_input() const {
  return !state_->queued.empty() || !state_->write_buffer.empty();
}

void Process::close_input() { state_->closing = true; }

Process::Event Process::poll_event(Clock::duration max_wait) {
  State& s = *state_;
  SignalGuard::throw_if_pending();
  s.start_write();
  s.out.start_read();
  s.err.start_read();
  // The child's exit does not wake the event loop, so the exit status is polled.
  const Clock::duration interval = s.exit_time || s.out.closed ? 1ms : 10ms;
  if (max_wait > 0ms) s.io.run_one_for(std::min(max_wait, interval));
  s.io.poll();
  s.log.append_text(s.err.received);
  const Clock::time_point now = Clock::now();
  s.out_of_memory |= s.exceeds_memory_limit(now);
  if (s.out_of_memory) return Event::terminated;
  if (!s.out.received.empty()) return Event::output;
  if (s.exit_time) {
    // A descendant may still forward output, or may keep the pipes open forever.
    const bool is_drained = s.out.closed && s.err.closed;
    return is_drained || now - *s.exit_time > 100ms ? Event::terminated : Event::timeout;
  }
  if (!s.child.running()) s.exit_time = now;
  return !s.exit_time && s.out.closed && now - *s.out.closed > 2s ? Event::terminated
                                                                  : Event::timeout;
}

Process::Event Process::wait_for_event(Clock::time_point deadline) {
  for (;;) {
    const bool had_exited = state_->exit_time.has_value();
    const Event event = poll_event(deadline - Clock::now());
    if (event != Event::timeout) return event;
    if (Clock::now() < deadline) continue;
    if (had_exited) return Event::terminated;
    if (!state_->exit_time) return Event::timeout;
  }
}

std::string_view Process::get_output() const { return state_->out.received; }

std::string Process::read_all_output(Clock::duration timeout) {
  close_input();
  std::string all;
  for (const auto deadline = Clock::now() + timeout; wait_for_event(deadline) == Event::output;)
    all += get_output();
  return all;
}

ProcessTermination Process::get_termination() const {
  using Kind = ProcessTermination::Kind;
  const State& s = *state_;
  if (s.out_of_memory) return {Kind::memory_limit, static_cast<std::int64_t>(*s.memory_limit)};
  if (!s.exit_time) return {s.out.closed ? Kind::output_closed : Kind::timeout};
  const int status = s.child.native_exit_code();
  if (WIFSIGNALED(status)) return {Kind::signal, WTERMSIG(status)};
  return {Kind::exit, WEXITSTATUS(status)};
}

const ProcessLog& Process::get_log() const { return state_->log; }

}  // namespace growcheck
