// An executable model of one append in gc Go. Start reading at model/append.hpp.
#pragma once

#include <growcheck/model/append.hpp>
#include <growcheck/model/question.hpp>
#include <growcheck/model/rules.hpp>
#include <growcheck/model/slice.hpp>
#include <growcheck/model/stack_buffer.hpp>
#include <growcheck/model/target.hpp>
