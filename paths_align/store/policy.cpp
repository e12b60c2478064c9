#include "store/policy.h"

namespace paths_align::store {

Policy default_policy() {
  Policy policy;
  policy.skip_keys = {"thinking"};  // model providers sign this text
  policy.signatures = {{"signature", "thinking"},
                       {"thinkingSignature", ""},
                       {"thoughtSignature", ""},
                       {"thought_signature", ""}};
  policy.refusals = {
      {.has = {{"ordinal"}, {"payload"}},
       .where = {"type"},
       .values = {"session_meta", "turn_context", "response_item", "event_msg", "compacted"},
       .message = "it is a Codex rollout. Codex finds its lines by their byte offsets, so a plain "
                  "rewrite would break resuming and forks. Repair it with `paths_migrate OLD NEW "
                  "--profile codex`, or pass it over with --exclude"}};
  return policy;
}

}  // namespace paths_align::store
