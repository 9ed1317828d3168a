// The bodies of the tests that suite.cpp lists.
#pragma once

#include "selftest/harness/test_case.hpp"

namespace hat::checks {

void type_layout(Session& session);
void double_support(Session& session);
void half_support(Session& session);
void clock_and_stamps(Session& session);

void shared_queue(Session& session);
void waiting_calls(Session& session);
void wait_lists(Session& session);
void out_of_order_queue(Session& session);

void shared_buffer(Session& session);
void pinned_buffers(Session& session);
void host_pointer_flags(Session& session);
void memory_patterns(Session& session);
void largest_allocation(Session& session);

void program_cache(Session& session);

}  // namespace hat::checks
