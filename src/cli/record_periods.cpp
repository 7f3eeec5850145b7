// `clrscope record --every`: records in periods for as long as it is left to.
#include "cli/record_periods.h"

#include "cli/choice_words.h"
#include "cli/following.h"
#include "cli/progress.h"
#include "cli/subject.h"
#include "cli/terminal.h"
#include "periods/period_recorder.h"

namespace clrscope::cli {
namespace {

Visit record_subject(Subject& subject, const channel::Settings& settings, PeriodOutput& output) {
    using std::chrono::nanoseconds;
    const uint64_t periods_before = output.periods_seen();
    const uint64_t period_ns = settings.periods.value_or(channel::PeriodSettings()).length_ns;
    periods::Gatherer gatherer(after(nanoseconds(settings.delay_ns)), nanoseconds(period_ns),
                               [&](periods::Period period) { output.take(std::move(period)); });
    const auto symbols = std::make_shared<symbols::SymbolFiles>();
    const auto hide_secrets = [&](std::string text) { return output.without_secrets(std::move(text)); };
    target::Session session = subject.start_session(
        [&](channel::Channel channel, uint32_t /*number*/) {
            return std::make_unique<periods::PeriodRecorder>(std::move(channel), symbols, gatherer, hide_secrets);
        },
        settings);

    ProgressLine line(subject.title + " " + output.destination_text(period_ns) + ",", settings,
                      subject.launch != nullptr);
    uint64_t failures = 0;
    Expected<> recorded = session.run(subject.launch, [&](const target::Progress& progress) {
        gatherer.hand_on_due(std::chrono::steady_clock::now());
        // The command's other processes may go on for months.
        if (const auto failure = subject.launch ? session.take_failure() : std::nullopt) {
            tell_failure(*failure);
            ++failures;
        }
        line.update(progress, output.progress_text());
        return true;
    });
    gatherer.hand_on_all();
    if (recorded && failures != 0)
        recorded = fail("some of the command's processes were not recorded to the end", "See why above.");
    return {recorded, output.periods_seen() != periods_before, session.was_interrupted()};
}

Failure nothing_recorded(const channel::Settings& settings, bool is_launch) {
    if (settings.delay_ns != 0) return {"nothing was recorded: it ended during the delay", "Give a shorter --delay."};
    if (!is_launch) return {"nothing was recorded: the program ended as the recording began"};
    return {"nothing was recorded: the command started no .NET process that loaded the agent", no_agent_cure};
}

Expected<> conclude_after(const Expected<>& recorded, PeriodOutput& output) {
    auto concluded = output.conclude();
    if (!recorded && !concluded) print_failure(concluded.error());
    return recorded ? concluded : recorded;
}

Expected<> record_service(const std::string& name, const channel::Settings& settings, PeriodPlan plan) {
    target::Signals signals;
    PeriodOutput output(std::move(plan));
    if (auto opened = output.open(name); !opened) return opened;
    const auto record_once = [&](Pid pid, const channel::Settings& remaining) {
        Visit visit;
        const auto work = [&](Subject& subject) {
            visit = record_subject(subject, remaining, output);
            return visit.outcome;
        };
        visit.outcome = work_on_process(pid, {target::record_invocation, remaining, {}, work, &signals});
        return visit;
    };
    return conclude_after(follow_by_name(name, settings, signals, record_once), output);
}

}  // namespace

Expected<int> record_periods(const TargetOptions& target, const Arguments& command, const channel::Settings& settings,
                             PeriodPlan plan) {
    if (!target.name.empty()) return record_service(target.name, settings, std::move(plan)).map([] { return 0; });

    PeriodOutput output(std::move(plan));
    const auto prepare = [&](const std::string& program, Pid /*pid*/) { return output.open(program); };
    const auto work = [&](Subject& subject) {
        // Before the quoting, which can change a secret's spelling.
        Arguments shown = command;
        for (std::string& word : shown) word = output.without_secrets(word);
        if (!shown.empty()) subject.title = shell_command(shown);
        Visit visit = record_subject(subject, settings, output);
        if (visit.outcome && !visit.has_recorded) visit.outcome = fail(nothing_recorded(settings, !command.empty()));
        return conclude_after(visit.outcome, output);
    };
    return work_on_target(target, command, {target::record_invocation, settings, prepare, work});
}

}  // namespace clrscope::cli
