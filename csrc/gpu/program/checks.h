// The part of a program that can fail: its checks of indices and divisors.
#pragma once

#include "core/program.h"

// False if all that the program checks is divisors that are constant and not zero.
bool may_fault(const Program *program);

// Copies the checks into an empty program, with a plan that meets each index once. False if they
// are too large a share of the work, or the work too small, for a kernel of their own to pay.
bool extract_checks(const Program *program, const Plan *plan, Program *checks, Plan *their_plan);
