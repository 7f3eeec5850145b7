// Writes small recordings for tests, from stacks spelled as text.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <deque>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "recording/encoder.h"
#include "recording/writer.h"

namespace clrscope::fixtures {

constexpr uint64_t ms = 1'000'000;

class ScratchFolder {
public:
    ScratchFolder() : path_(testing::TempDir() + "clrscope-test-XXXXXX") { EXPECT_NE(mkdtemp(path_.data()), nullptr); }
    ScratchFolder(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::string operator/(const std::string& name) const { return path_ + "/" + name; }

private:
    std::string path_;
};

inline std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

// A stack is frames between spaces, root first. A frame is `[kernel]`, `[stub]`, `[truncated]`, `[unknown]`,
// `file!symbol`, or `Namespace.Type.Method`, in the assembly `NamespaceLib`, optimised unless `@TIER` follows.
// `:LINE` after that places it in `/src/Type.cs`, and `^` before it marks it as inlined. `[Name]` is a type.
class ProcessBuilder {
public:
    recording::Encoder encoder;

    explicit ProcessBuilder(const recording::ProcessRecord& identity) {
        encoder.write(identity);
        thread(1, "main");
    }

    // Later samples belong to this thread. Its system id is 100 more.
    ProcessBuilder& thread(recording::Id id, const std::string& name) {
        thread_ = id;
        return write(recording::ThreadRecord{id, 100 + id, name});
    }

    ProcessBuilder& at_ms(int64_t time) {
        time_ = recording::Time{time * 1000};
        return *this;
    }

    ProcessBuilder& user(const std::string& stack, uint64_t ns) {
        return sample(stack, {recording::ValueKind::user_ns, ns});
    }
    ProcessBuilder& kernel(const std::string& stack, uint64_t ns) {
        return sample(stack + " [kernel]", {recording::ValueKind::kernel_ns, ns});
    }
    ProcessBuilder& usage(uint64_t program_ns, uint64_t agent_ns = 0) {
        return write(recording::UsageRecord{time_, program_ns, agent_ns});
    }
    ProcessBuilder& end() { return write(recording::EndRecord{time_}); }

    ProcessBuilder& write(const recording::Record& record) {
        encoder.write(record);
        return *this;
    }

    // Defines the stack anew each time, as the format allows.
    ProcessBuilder& sample(const std::string& stack, recording::Value value) { return sample_with(stack, {value}); }
    ProcessBuilder& sample_with(const std::string& stack, const std::vector<recording::Value>& values) {
        recording::StacksRecord record;
        for (const std::string& name : split(stack, ' ')) record.frames.push_back(frame(name));
        stacks_ += record.frames.size();
        return write(record).write(recording::SampleRecord{time_, thread_, stacks_, values});
    }

private:
    recording::Id module(const std::string& name, bool managed) {
        const auto [entry, is_new] = modules_.try_emplace(name, modules_.size() + 1);
        if (is_new) write(recording::ModuleRecord{managed, name});
        return entry->second;
    }

    recording::Id frame(const std::string& name) {
        const auto [entry, is_new] = frames_.try_emplace(name, frames_.size() + 1);
        if (!is_new) return entry->second;
        const size_t colon = name.find('!') == std::string::npos ? name.find(':') : std::string::npos;
        write(frame_record(name.substr(0, colon)));
        if (colon != std::string::npos) {
            const auto line = static_cast<uint32_t>(std::stoi(name.substr(colon + 1)));
            write(recording::LineRecord{entry->second, "/src/" + split(name, '.').rbegin()[1] + ".cs", line});
        }
        return entry->second;
    }

    recording::FrameRecord frame_record(const std::string& name) {
        using recording::FrameKind;
        if (name == "[kernel]") return {FrameKind::kernel};
        if (name == "[stub]") return {FrameKind::stub};
        if (name == "[truncated]") return {FrameKind::truncated};
        if (name == "[unknown]") return {FrameKind::unknown};
        if (const size_t bang = name.find('!'); bang != std::string::npos) {
            const recording::Id file = module(name.substr(0, bang), false);
            const uint64_t address = 16 * frames_.size();
            write(recording::SymbolRecord{file, address, name.substr(bang + 1)});
            return {.what = FrameKind::native, .module = file, .function = address};
        }
        if (name.starts_with('[')) return {.what = FrameKind::type, .type = name.substr(1, name.size() - 2)};
        const bool is_inlined = name.starts_with('^');
        const auto name_and_tier = split(name.substr(is_inlined ? 1 : 0), '@');
        const auto parts = split(name_and_tier[0], '.');
        metadata::MethodName method{
            .name_space = parts.at(0), .types = {parts.at(parts.size() - 2)}, .name = parts.back()};
        for (size_t i = 1; i + 2 < parts.size(); ++i) method.name_space += "." + parts[i];
        write(recording::MethodRecord{
            module(parts[0] + (parts[0] == "System" ? ".Runtime" : "Lib"), true), 0x06000001, {method}});
        const auto tier = name_and_tier.size() == 1 ? recording::Tier::optimised
                                                    : static_cast<recording::Tier>(std::stoi(name_and_tier[1]));
        return {.what = FrameKind::managed, .method = ++methods_, .tier = tier, .is_inlined = is_inlined};
    }

    std::map<std::string, recording::Id> modules_;
    std::map<std::string, recording::Id> frames_;
    recording::Id methods_ = 0;
    recording::Id stacks_ = 0;
    recording::Id thread_ = 0;
    recording::Time time_{};
};

class RecordingBuilder {
public:
    ProcessBuilder& process(const recording::ProcessRecord& identity) { return processes_.emplace_back(identity); }
    ProcessBuilder& process(uint32_t pid = 10, const std::string& name = "app", uint64_t start_unix_ns = 0) {
        return process(
            {.pid = pid, .name = name, .command_line = {"dotnet", name + ".dll"}, .start_unix_ns = start_unix_ns});
    }

    // 100 ms in 7 samples: 90 user and 10 kernel, 80 on the main thread and 20 on two others.
    ProcessBuilder& shop() {
        ProcessBuilder& shop = process(10, "shop");
        shop.at_ms(100).user("libc!start Shop.App.Main Shop.Cart.Total", 30 * ms);
        shop.at_ms(200).user("libc!start Shop.App.Main Shop.Cart.Total@1", 10 * ms);
        shop.at_ms(300).user("libc!start Shop.App.Main Shop.Cart.Total Json.Text.Parse@2 Json.Text.Parse@2", 25 * ms);
        shop.at_ms(400).kernel("libc!start Shop.App.Main Shop.Cart.Save libc!write", 10 * ms);
        shop.at_ms(500).user("libc!start Shop.App.Main Shop.Cart.Save libc!write", 5 * ms);
        shop.thread(2, "worker").at_ms(600).user("[truncated] Json.Text.Parse@2", 12 * ms);
        shop.thread(3, ".NET BGC").at_ms(700).user("libc!start libcoreclr!gc", 8 * ms);
        return shop.at_ms(1000);
    }

    // One chunk for each process. Returns `path`.
    std::string save(const std::string& path) const {
        auto writer = recording::Writer::open(path);
        for (size_t i = 0; i < processes_.size(); ++i)
            EXPECT_TRUE(writer.value().write(i, processes_[i].encoder.bytes()));
        return path;
    }

private:
    std::deque<ProcessBuilder> processes_;
};

}  // namespace clrscope::fixtures
