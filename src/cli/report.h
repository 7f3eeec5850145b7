// A report: what was asked for, and the figures that its text and its JSON both show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/call_tree.h"
#include "analysis/findings.h"
#include "analysis/heap_growth.h"
#include "analysis/hot_methods.h"
#include "analysis/neighbours.h"
#include "analysis/runtime_work.h"
#include "analysis/sites.h"
#include "analysis/threads.h"
#include "analysis/tiers.h"
#include "cli/notes.h"
#include "cli/selection.h"

namespace clrscope::cli {

enum class View { methods, tree, callers, callees, threads, tiers, lines };

struct ReportRequest {
    View view = View::methods;
    std::string glob;  // of the callers, callees and lines views
    analysis::Grouping grouping = analysis::Grouping::method;
    analysis::Order order = analysis::Order::self;
    std::optional<size_t> top;  // 0 is all; without it, each view has its own limit
};

// The first items of a longer list.
template <class Item>
struct Top {
    std::vector<Item> items;
    size_t left_out = 0;
};

// A `limit` of 0 keeps all.
template <class Item>
Top<Item> top_of(std::vector<Item> items, size_t limit) {
    const size_t left_out = limit != 0 && items.size() > limit ? items.size() - limit : 0;
    items.resize(items.size() - left_out);
    return {std::move(items), left_out};
}

struct Report {
    ReportRequest request;
    bool has_calls = false;
    analysis::CallTree tree;
    Top<analysis::HotMethod> methods;
    Notes notes;
    Notes misses;  // those of the notes that tell why something asked for is not there
    std::vector<analysis::Finding> findings;
    analysis::RuntimeWork runtime_work;

    // Only the view that was asked for has its part filled in.
    bool lists_sites = false;  // in place of methods, with the types and the growth if the metric has them
    Top<analysis::Site> sites;
    Top<analysis::TypeShare> types;
    std::vector<analysis::HeapStep> growth;
    struct Line {
        std::string method;
        std::string file;
        uint32_t line = 0;  // 0 for all of the method's code whose line is unknown
        uint64_t self = 0;
        uint64_t total = 0;
    };
    Top<Line> lines;  // largest total first
    Top<analysis::Node> nodes;
    struct Match {
        analysis::HotMethod method;
        Top<analysis::Neighbour> neighbours;
    };
    Top<Match> matches;
    Top<analysis::BusyThread> threads;
    struct Tier {
        analysis::TierShare share;
        Top<analysis::HotMethod> methods;
    };
    std::vector<Tier> tiers;
    std::vector<analysis::Entry> tier_entries;  // what the methods of `tiers` refer to
};

// Fails if the view needs what the files lack.
Expected<Report> make_report(const Selection& selection, const ReportRequest& request);

}  // namespace clrscope::cli
