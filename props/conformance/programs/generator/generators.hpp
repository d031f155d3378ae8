// RapidCheck generators of slice programs. They generate only programs whose behaviour the Go
// specification defines.
#pragma once

#include <rapidcheck/Gen.h>

#include "../ir/go_emitter.hpp"

namespace growcheck {

/// A generated program. `operator<<` writes it as a complete Go file.
using SliceProgram = programs::Program;

namespace gen {

/// Generates programs that print every slice after every statement, which suits interpreters.
rc::Gen<SliceProgram> watched_program();

/// Generates programs that print little until they end, so that a compiler can optimise their
/// slices.
rc::Gen<SliceProgram> local_program();

/// Generates programs of either shape.
rc::Gen<SliceProgram> slice_program();

}  // namespace gen
}  // namespace growcheck
