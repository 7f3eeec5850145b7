// Finds the source lines of one process's managed frames, in the PDBs on this machine.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "recording/records.h"
#include "symbols/pdb_search.h"

namespace clrscope::symbols {

class SourceLines {
public:
    // Hears a LineRecord for each frame that has a line, and a NoticeRecord for each PDB that is ignored.
    using Listener = std::function<void(const recording::Record&)>;

    // `briefly` leaves large PDBs, and what it has no time for, to a later call.
    enum class Pace : uint8_t { briefly, to_the_end };

    // Takes all of the process's records, once they have been checked. An assembly that has lines there is left alone.
    void add(const recording::Record& record);
    // For the frames that have been added since the last call.
    void resolve(PdbSearch& search, Pace pace, const Listener& listener);

private:
    struct Method {
        recording::Id module = 0;
        uint32_t token = 0;
    };

    struct WaitingFrame {
        recording::Id frame = 0;
        uint32_t token = 0;
        uint32_t il_offset = 0;
    };

    struct Assembly {
        recording::ModuleRecord record;
        std::vector<WaitingFrame> waiting;
        std::optional<PortablePdb> pdb;
        bool is_left_alone = false;
        bool is_large = false;
        size_t decoded_bytes = 0;
        std::unordered_map<uint32_t, std::vector<SequencePoint>> points;  // by token
    };

    void add(const recording::FrameRecord& frame);
    void seek_pdb(Assembly& assembly, PdbSearch& search, Pace pace, const Listener& listener);
    static std::optional<recording::LineRecord> line_of(Assembly& assembly, const WaitingFrame& frame);

    // Ids count from 1, so each of these starts with an entry for "none".
    std::vector<Assembly> assemblies_ = std::vector<Assembly>(1);
    std::vector<recording::Id> assembly_of_module_{0};
    std::map<std::array<std::string, 3>, recording::Id> known_assemblies_;  // by path, name and PDB id
    std::vector<Method> methods_{Method{}};
    std::vector<recording::Id> module_of_frame_{0};
    std::set<recording::Id> with_waiting_frames_;
    size_t held_bytes_ = 0;
};

}  // namespace clrscope::symbols
