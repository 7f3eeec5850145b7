// Lets the program's threads reach an object, without a lock, for as long as it is plugged in.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace clrscope::agent {

template <class Object>
class Outlet {
public:
    void plug_in(Object& object) { object_ = &object; }

    // Returns once no thread uses the object.
    void unplug() {
        object_ = nullptr;
        while (users_ != 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
    }

    template <class Function>
    void use(Function with_object) {
        if (!object_.load(std::memory_order_relaxed)) return;
        const User user(users_);
        if (Object* const object = object_) with_object(*object);
    }

private:
    struct User {
        explicit User(std::atomic<int>& count) : users(count) { ++users; }
        User(const User&) = delete;
        ~User() { --users; }

        std::atomic<int>& users;
    };

    std::atomic<Object*> object_ = nullptr;
    std::atomic<int> users_ = 0;
};

}  // namespace clrscope::agent
