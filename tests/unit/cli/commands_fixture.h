// Runs the tool as a script would, in a folder that holds shop.clrscope.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "cli/terminal.h"
#include "profile/recording_builder.h"

namespace clrscope::cli {

class Commands : public testing::Test {
protected:
    struct Outcome {
        int code = 0;
        std::string output;
        std::string messages;
    };

    Commands() {
        recording.shop().usage(100 * fixtures::ms).end();
        recording.save(folder / "shop.clrscope");
    }

    Outcome run(const std::string& arguments) {
        const std::string command = "cd " + shell_quoted(folder / "") + " && { " + shell_quoted(CLRSCOPE_TOOL) + " " +
                                    arguments + "; } >output 2>messages";
        const int status = std::system(command.c_str());
        return {WEXITSTATUS(status), read_file(folder / "output").value(), read_file(folder / "messages").value()};
    }

    // Both sides go through the parser, so spacing and the order of keys do not matter.
    void expect_json(const std::string& arguments, const char* pointer, const char* expected) {
        const Outcome outcome = run(arguments + " --json");
        ASSERT_EQ(outcome.code, 0) << outcome.messages;
        EXPECT_EQ(nlohmann::json::parse(outcome.output).at(nlohmann::json::json_pointer(pointer)).dump(),
                  nlohmann::json::parse(expected).dump())
            << arguments;
    }

    fixtures::ScratchFolder folder;
    fixtures::RecordingBuilder recording;
};

}  // namespace clrscope::cli
