// Finds the source lines of one process's managed frames, in the PDBs on this machine.
#include "symbols/source_lines.h"

#include <algorithm>
#include <chrono>

namespace clrscope::symbols {
namespace {

constexpr size_t largest_pdb_read_briefly = size_t{16} << 20;
constexpr std::chrono::milliseconds brief_time{50};
constexpr size_t most_held_pdb_bytes = size_t{1} << 30;

std::string note_on(const IgnoredPdb& ignored, const std::string& assembly) {
    const std::string start =
        assembly + " has no source lines: " + (ignored.is_embedded ? "the PDB in " : "") + ignored.file;
    switch (ignored.problem) {
        case PdbProblem::of_another_build:
            return start + " does not match the assembly that ran, and was ignored. It is from another build.";
        case PdbProblem::not_portable:
            return start + " is a Windows PDB, and was ignored. Build with DebugType portable or embedded.";
        case PdbProblem::too_large: return start + " is too large, and was ignored.";
        default: return start + " is damaged, and was ignored.";
    }
}

}  // namespace

void SourceLines::add(const recording::Record& record) {
    if (const auto* frame = std::get_if<recording::FrameRecord>(&record)) {
        add(*frame);
    } else if (const auto* method = std::get_if<recording::MethodRecord>(&record)) {
        methods_.push_back({assembly_of_module_[method->module], method->token});
    } else if (const auto* module = std::get_if<recording::ModuleRecord>(&record)) {
        // A host may load one assembly again and again.
        const auto [entry, is_new] =
            known_assemblies_.try_emplace({module->path, module->name, module->pdb_id}, assemblies_.size());
        if (is_new) assemblies_.push_back({*module});
        assembly_of_module_.push_back(entry->second);
    } else if (const auto* line = std::get_if<recording::LineRecord>(&record)) {
        assemblies_[module_of_frame_[line->frame]] = {.is_left_alone = true};
    }
}

void SourceLines::add(const recording::FrameRecord& frame) {
    const auto [module, token] = methods_[frame.method];
    const auto id = static_cast<recording::Id>(module_of_frame_.size());
    module_of_frame_.push_back(module);
    if (module == 0 || token == 0 || frame.il_place == 0 || assemblies_[module].is_left_alone) return;
    assemblies_[module].waiting.push_back({id, token, frame.il_place - 1});
    with_waiting_frames_.insert(module);
}

void SourceLines::resolve(PdbSearch& search, Pace pace, const Listener& listener) {
    const auto deadline = std::chrono::steady_clock::now() + brief_time;
    std::erase_if(with_waiting_frames_, [&](recording::Id module) {
        Assembly& assembly = assemblies_[module];
        if (pace == Pace::briefly && (assembly.is_large || std::chrono::steady_clock::now() > deadline)) return false;
        if (!assembly.pdb && !assembly.is_left_alone) seek_pdb(assembly, search, pace, listener);
        if (assembly.is_large) return false;
        for (const WaitingFrame& frame : std::exchange(assembly.waiting, {})) {
            if (auto line = assembly.pdb ? line_of(assembly, frame) : std::nullopt) listener(std::move(*line));
        }
        return true;
    });
}

void SourceLines::seek_pdb(Assembly& assembly, PdbSearch& search, Pace pace, const Listener& listener) {
    const size_t most_bytes = pace == Pace::briefly ? largest_pdb_read_briefly : largest_pdb;
    FoundPdb found = search.find(assembly.record, std::min(most_bytes, most_held_pdb_bytes - held_bytes_));
    const bool was_there = assembly.is_large;
    assembly.is_large = !found && found.error().problem == PdbProblem::too_large && pace == Pace::briefly;
    if (found) {
        held_bytes_ += found->size();
        assembly.pdb = std::move(*found);
    } else if (!assembly.is_large) {
        assembly.is_left_alone = true;
        if (found.error().problem != PdbProblem::missing)
            listener(recording::NoticeRecord{note_on(found.error(), assembly.record.name)});
        else if (was_there)
            listener(recording::NoticeRecord{
                assembly.record.name + " has no source lines: its large PDB had gone by the end of the recording."});
    }
}

std::optional<recording::LineRecord> SourceLines::line_of(Assembly& assembly, const WaitingFrame& frame) {
    const PortablePdb& pdb = *assembly.pdb;
    const auto [entry, is_new] = assembly.points.try_emplace(frame.token);
    std::vector<SequencePoint>& points = entry->second;
    // Only in a damaged PDB do methods share long lists, and decoding one for each could take hours.
    if (is_new) assembly.decoded_bytes += pdb.size_of_sequence_points(frame.token);
    if (is_new && assembly.decoded_bytes <= 2 * pdb.size()) points = pdb.sequence_points(frame.token);
    if (points.empty()) return std::nullopt;

    // Hidden code counts as the line before it. What a state machine does first has none, and counts as the first.
    const auto after = std::ranges::upper_bound(points, frame.il_offset, {}, &SequencePoint::il_offset);
    const SequencePoint& point = after == points.begin() ? *after : *std::prev(after);
    std::string file = pdb.document_path(point.document);
    if (file.empty() || point.line == 0) return std::nullopt;
    return recording::LineRecord{frame.frame, std::move(file), point.line};
}

}  // namespace clrscope::symbols
