// Where periods are pushed, and what they are called there.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/failure.h"
#include "push/credentials.h"

namespace clrscope::push {

// As typed. What is empty was not given.
struct SettingsText {
    std::string url;
    std::string service;
    std::vector<std::string> labels;  // KEY=VALUE
    std::string tenant;
    std::string ca_file;
};

struct Server {
    std::string url;  // without credentials, so it can be shown
    Credentials credentials;
    std::string tenant;
    std::string ca_file;  // empty for the system's authorities
};

// What all the profiles of a period are called.
struct Naming {
    std::string service;  // empty for each recorded program's name
    std::map<std::string, std::string> labels;
};

struct Settings {
    Server server;
    Naming naming;
};

// Also takes the credentials out of this process's environment, so that a launched program does not inherit them.
Expected<Settings> parse_settings(const SettingsText& text);

}  // namespace clrscope::push
