// What a server's reply means for the period that was posted, and how to tell the user.
#pragma once

#include "base/failure.h"
#include "push/http.h"
#include "push/settings.h"

namespace clrscope::push {

enum class Verdict {
    accepted,
    try_again,    // the server or the network is in trouble
    misdirected,  // the URL or the credentials are wrong, and the period is not at fault
    refused,      // the server will never take this period
};

Verdict verdict_on(const Reply& reply);
// For any reply that is not `accepted`. It holds no credentials.
Failure trouble_with(const Reply& reply, const Server& server);

}  // namespace clrscope::push
