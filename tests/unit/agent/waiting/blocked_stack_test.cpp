// Copying and unwinding the stack of a thread that is blocked.
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "agent/system.h"
#include "agent/unwind/traced_unwinder.h"
#include "agent/waiting/linux/foreign_stack.h"

namespace clrscope::agent {
namespace {

TEST(ForeignStack, EndsWithTheThreadsStackThoughMoreIsMappedAboveIt) {
    constexpr size_t size = 512 << 10;
    std::vector<uint8_t> room(3 * size);
    const Address bottom = (reinterpret_cast<Address>(room.data()) + page_size) / page_size * page_size;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, reinterpret_cast<void*>(bottom), 2 * size);
    struct Shared {
        std::atomic<Pid> id = 0;
        std::atomic<Address> local = 0;
        std::atomic<bool> may_end = false;
    } shared;
    const auto body = [](void* argument) -> void* {
        auto& told = *static_cast<Shared*>(argument);
        told.local = reinterpret_cast<Address>(__builtin_frame_address(0));
        told.id = current_thread_id();
        while (!told.may_end) usleep(1000);
        return nullptr;
    };
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, &attributes, body, &shared), 0);
    while (shared.id == 0) usleep(100);

    StackCopy copy;
    ForeignStack(shared.id).copy_from(shared.local, OwnMemory::open().value(), copy);
    shared.may_end = true;
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    EXPECT_EQ(shared.local + copy.bytes.size(), bottom + 2 * size);
    EXPECT_FALSE(copy.is_partial);
}

TEST(ForeignStack, StopsWithoutAFaultWhereTheStackHasGone) {
    auto* const pages =
        static_cast<uint8_t*>(mmap(nullptr, 2 * page_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages + page_size, page_size, PROT_NONE);
    const OwnMemory memory = OwnMemory::open().value();
    StackCopy copy;
    ForeignStack stack(1);
    stack.copy_from(reinterpret_cast<Address>(pages) + 96, memory, copy);
    EXPECT_EQ(copy.bytes.size(), page_size - 96);
    stack.copy_from(reinterpret_cast<Address>(pages) + page_size, memory, copy);
    EXPECT_EQ(copy.bytes.size(), 0);
    munmap(pages, 2 * page_size);
}

class UnknownFramePointer : public testing::Test {
protected:
    static constexpr int length = 64;
    static constexpr Address slot(size_t word) { return 0x10000 + 8 * word; }

    // A return address in a new function.
    Address function(Rule rule, const std::vector<uint8_t>& prolog = {}) {
        std::ranges::copy(prolog, text_.begin() + used_);
        used_ += length;
        text_.at(used_ - 5) = 0xe8;
        const auto address = reinterpret_cast<Address>(&text_.at(used_));
        unwinder_.generated_code[address] = {rule};
        return address;
    }

    Addresses callers_in(const Addresses& words) {
        Snapshot snapshot{{}, {reinterpret_cast<const uint8_t*>(words.data()), words.size() * 8}};
        snapshot.registers.fill(unknown_register);
        snapshot.registers[rip] = function(direct_rule(rsp, 8));
        snapshot.registers[rsp] = slot(1);
        const Addresses all = unwinder_.trace(snapshot).addresses;
        return {all.begin() + 1, all.end()};
    }

private:
    struct Unwinder : TracedUnwinder {
        std::optional<Located> locate(Address address, Position position) override {
            auto located = TracedUnwinder::locate(address, position);
            if (located) located->frame.offset = length - 1;
            return located;
        }
    };

    std::vector<uint8_t> text_ = std::vector<uint8_t>(4096, 0x90);
    int used_ = 0;
    Unwinder unwinder_;

protected:
    const Rule framed = direct_rule(rbp, 16, -16);
    const Address entry = function({Rule::Kind::outermost});
    const Address caller = function(framed);
    const Address returned = function(framed);
};

TEST_F(UnknownFramePointer, ThePrologLeadsPastTheRecordOfACallThatHasReturned) {
    // push rbp; mov rbp, rsp; push rbx; sub rsp, 8
    const Address waiter = function(framed, {0x55, 0x48, 0x89, 0xe5, 0x53, 0x48, 0x83, 0xec, 0x08});
    EXPECT_EQ(callers_in({waiter, slot(4), returned, slot(6), caller, 0, entry}), (Addresses{waiter, caller, entry}));
}

TEST_F(UnknownFramePointer, ARecordThatLeadsNowhereIsPassedOver) {
    const Address waiter = function(framed);
    EXPECT_EQ(callers_in({waiter, 7, returned, slot(6), caller, 0, entry}), (Addresses{waiter, caller, entry}));
}

TEST_F(UnknownFramePointer, NoCallerIsMadeUp) {
    const Address waiter = function(framed);
    EXPECT_EQ(callers_in({waiter, slot(4), 1, slot(6), slot(2), 0, 0}), Addresses{waiter});
}

}  // namespace
}  // namespace clrscope::agent
