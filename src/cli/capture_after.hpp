#pragma once

#include "cli/commands.hpp"
#include "evidence/gate/gate.hpp"
#include "evidence/pack/proof.hpp"

// `capture --after`: a run of the fixed code joins the pack of the failure.
namespace casebook::cli {

/// The options, with whatever they leave open set so that the run could see the failure again.
/// Throws InputError if there is no pack to join.
CaptureOptions options_to_prove(CaptureOptions options);

/// Saves it in the pack, and tells what became of each error.
evidence::Proof::Verdict add_fixed_capture(const Context& context, const CaptureOptions& options,
                                           const workshop::Capture& capture,
                                           const evidence::GateReport& gate);

}  // namespace casebook::cli
