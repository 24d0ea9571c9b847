import type { Action } from "../agent.ts";
import type { Dialect } from "../model.ts";

type OwnTool = Extract<Action, { shell: string } | { write: string }>;

/** OpenAI's chat completions. `callOf` gives the name and arguments of the agent's shell or writing tool. */
export function chatDialect(callOf: (action: OwnTool) => [string, object]): Dialect {
  return {
    isAgentTurn: (body) => body.tools?.length > 0,
    events(action, id) {
      const chunk = (delta: object, finish_reason?: string) => ({ id, choices: [{ index: 0, delta, finish_reason }] });
      if ("say" in action) return [chunk({ role: "assistant", content: action.say }), chunk({}, "stop"), "[DONE]"];
      const [name, args] =
        "args" in action ? ["ours" in action ? action.ours : action.native, action.args] : callOf(action);
      const tool_calls = [{ index: 0, id, type: "function", function: { name, arguments: JSON.stringify(args) } }];
      return [chunk({ role: "assistant", tool_calls }), chunk({}, "tool_calls"), "[DONE]"];
    },
  };
}
