#include "scanner/opencl/channel.hpp"

#include <cstdio>
#include <mutex>

#include "scanner/model/protocol.hpp"
#include "scanner/opencl/errors.hpp"
#include "scanner/opencl/lifeline.hpp"

namespace hat {
namespace {

/// Shared with the threads of tests and with the callbacks of drivers.
struct Outbox {
  std::mutex mutex;
  std::FILE* pipe = nullptr;
  std::string step;
};

Outbox& outbox() {
  static auto* const box = new Outbox;  // A driver's callback may come after static destructors.
  return *box;
}

void send_record(const char* kind, const Json& content) {
  const std::string line = dump_json({{kind, content}}) + '\n';
  const std::lock_guard lock(outbox().mutex);
  std::fwrite(line.data(), 1, line.size(), outbox().pipe);
  std::fflush(outbox().pipe);
}

std::optional<Json> receive_record(std::FILE* pipe) {
  std::string line;
  for (int byte = std::fgetc(pipe); byte != '\n'; byte = std::fgetc(pipe)) {
    if (byte == EOF) return std::nullopt;
    line += static_cast<char>(byte);
  }
  return Json::parse(line);
}

}  // namespace

int serve(const Commands& commands, std::span<char* const> scratch_folders) {
  std::FILE* inbox = open_inherited_pipe(channel_descriptor, "rb");
  outbox().pipe = open_inherited_pipe(channel_descriptor, "wb");
  if (inbox == nullptr || outbox().pipe == nullptr) {
    std::fputs("hat-worker is started by hatinfo and hattest. Run one of those.\n", stderr);
    return 2;
  }
  announce("start");
  die_with_supervisor({scratch_folders.begin(), scratch_folders.end()});
  while (const auto request = receive_record(inbox)) {
    const auto name = request->at("command").get<std::string>();
    if (name == "exit") {
      announce("process exit");
      send_record("reply", nullptr);
      return 0;
    }
    try {
      send_record("reply", commands.at(name)(request->at("arguments")));
    } catch (const cl::Error& error) {
      send_record("error", describe_error(error));
    } catch (const std::exception& error) {
      send_record("error", error.what());
    }
  }
  wait_for_death();
}

void announce(std::string_view step) {
  send_record("step", step);
  const std::lock_guard lock(outbox().mutex);
  outbox().step = step;
}

std::string current_step() {
  const std::lock_guard lock(outbox().mutex);
  return outbox().step;
}

void send_event(const Json& event) {
  send_record("event", event);
}

}  // namespace hat
