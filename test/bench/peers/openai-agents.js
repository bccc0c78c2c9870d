// OpenAI Agents SDK, in memory, keeping its live state at the pause (its fastest way).
import { Agent, Runner, setTraceProcessors, setTracingDisabled, tool, Usage } from '@openai/agents';
import { FINAL, PROMPT, toolSpecs } from './workload.js';

setTracingDisabled(true);
setTraceProcessors([]);
const tools = toolSpecs.map((t) =>
  tool({
    name: t.name,
    description: t.description,
    parameters: t.schema,
    needsApproval: t.kind === 'approved write',
    execute: t.run,
  }),
);

export function create(script) {
  const model = {
    async getResponse({ input }) {
      const done = typeof input === 'string' ? 0 : input.length >> 1;
      const call = script(done);
      const item = call
        ? { type: 'function_call', callId: `call_${done}`, name: call.name, arguments: JSON.stringify(call.args) }
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: FINAL }] };
      return { usage: new Usage(), output: [{ ...item, status: 'completed' }] };
    },
  };
  const agent = new Agent({ name: 'assistant', model, tools });
  const runner = new Runner({ tracingDisabled: true });
  const run = async (input) => {
    const result = await runner.run(agent, input, { maxTurns: 5000 });
    return { text: result.interruptions.length ? undefined : result.finalOutput, state: result.state };
  };
  return {
    start: () => run(PROMPT),
    approveAndResume({ state }) {
      for (const item of state.getInterruptions()) state.approve(item);
      return run(state);
    },
  };
}
